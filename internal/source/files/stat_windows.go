package files

import (
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

const openFlags = 0

type stater struct{ root string }

func newStater(root string) *stater { return &stater{root} }

func (s *stater) stat(path string) StatInfo {
	return statHandle(filepath.Join(s.root, path), windows.FILE_FLAG_OPEN_REPARSE_POINT)
}

func (s *stater) close() {}

func statFollowing(path string) StatInfo { return statHandle(path, 0) }

// basicInfo is FILE_BASIC_INFO, the only record that holds the change time.
type basicInfo struct {
	created, accessed, written, changed windows.Filetime
	attributes, _                       uint32
}

func statHandle(path string, flags uint32) StatInfo {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return StatInfo{}
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(
		name,
		0,
		shareAll,
		nil,
		windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|flags,
		0,
	)
	if err != nil {
		return StatInfo{}
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // Nothing was written.
	var file windows.ByHandleFileInformation
	var basic basicInfo
	if windows.GetFileInformationByHandle(handle, &file) != nil ||
		windows.GetFileInformationByHandleEx(
			handle,
			windows.FileBasicInfo,
			(*byte)(unsafe.Pointer(&basic)),
			uint32(unsafe.Sizeof(basic)),
		) != nil {
		return StatInfo{}
	}
	info := StatInfo{
		Size:       int64(file.FileSizeHigh)<<32 | int64(file.FileSizeLow),
		ModTime:    basic.written.Nanoseconds(),
		ChangeTime: basic.changed.Nanoseconds(),
		Inode:      uint64(file.FileIndexHigh)<<32 | uint64(file.FileIndexLow),
		Kind:       Regular,
	}
	switch {
	case file.FileAttributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0:
		info.Kind = Link
	case file.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		info.Kind = Folder
	}
	return info
}
