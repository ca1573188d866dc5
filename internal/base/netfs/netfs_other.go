//go:build !linux && !darwin

package netfs

import "strings"

// Holds knows only Windows's \\server\share paths.
func Holds(dir string) bool {
	return strings.HasPrefix(dir, `\\`) && !strings.HasPrefix(dir, `\\?\`)
}
