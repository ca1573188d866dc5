package netfs

import "golang.org/x/sys/unix"

// Holds reports whether a folder lies on a network file system.
func Holds(dir string) bool {
	var info unix.Statfs_t
	return unix.Statfs(dir, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
