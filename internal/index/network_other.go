//go:build !linux && !darwin

package index

import "strings"

// onNetwork knows only Windows's \\server\share paths.
func onNetwork(dir string) bool {
	return strings.HasPrefix(dir, `\\`) && !strings.HasPrefix(dir, `\\?\`)
}
