//go:build unix

package files

import (
	"strings"

	"golang.org/x/sys/unix"
)

// openFlags keep a FIFO that took a file's place from blocking the open.
const openFlags = unix.O_NONBLOCK | unix.O_NOFOLLOW

// stater keeps a folder open while it is asked for that folder's files, which spares the kernel
// a walk down the whole path for each.
type stater struct {
	root, folder int
	// dir is the folder of the last path, and run how many paths in a row were in it.
	dir string
	run int
}

// runWorthOpening is the run of files after which opening their folder is likely to pay.
const runWorthOpening = 3

func newStater(root string) *stater {
	fd, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		fd = -1
	}
	return &stater{root: fd, folder: -1}
}

func (s *stater) stat(path string) StatInfo {
	cut := strings.LastIndexByte(path, '/') + 1
	if dir := path[:cut]; dir != s.dir {
		closeFolder(&s.folder)
		s.dir = dir
		s.run = 0
	}
	if s.run++; s.run == runWorthOpening && cut > 0 {
		if fd, err := unix.Openat(s.root, s.dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			s.folder = fd
		}
	}
	if s.folder >= 0 {
		return statAt(s.folder, path[cut:], unix.AT_SYMLINK_NOFOLLOW)
	}
	return statAt(s.root, path, unix.AT_SYMLINK_NOFOLLOW)
}

func (s *stater) close() {
	closeFolder(&s.folder)
	closeFolder(&s.root)
}

func closeFolder(fd *int) {
	if *fd >= 0 {
		_ = unix.Close(*fd)
		*fd = -1
	}
}

func statFollowing(path string) StatInfo { return statAt(unix.AT_FDCWD, path, 0) }

func statAt(folder int, path string, flags int) StatInfo {
	var st unix.Stat_t
	err := unix.Fstatat(folder, path, &st, flags)
	for err == unix.EINTR {
		err = unix.Fstatat(folder, path, &st, flags)
	}
	if err != nil {
		return StatInfo{}
	}
	info := StatInfo{Size: st.Size, ModTime: st.Mtim.Nano(), ChangeTime: st.Ctim.Nano(), Inode: st.Ino, Kind: Special}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Kind = Regular
	case unix.S_IFDIR:
		info.Kind = Folder
	case unix.S_IFLNK:
		info.Kind = Link
	}
	return info
}
