// Package netfs recognizes network file systems.
package netfs

import "golang.org/x/sys/unix"

// Holds reports whether a folder lies on a network file system.
func Holds(dir string) bool {
	var info unix.Statfs_t
	return unix.Statfs(dir, &info) == nil && isNetworkType(uint32(info.Type))
}

func isNetworkType(magic uint32) bool {
	switch magic {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.AFS_SUPER_MAGIC,
		unix.CEPH_SUPER_MAGIC, unix.V9FS_MAGIC:
		return true
	}
	return false
}
