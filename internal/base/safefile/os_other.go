//go:build !windows

package safefile

import (
	"errors"
	"os"
	"syscall"
)

func rename(folder *os.Root, from, to string) error { return folder.Rename(from, to) }

// syncFolder makes a rename survive a power cut, on the file systems that can.
func syncFolder(folder *os.Root) error {
	dir, err := folder.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}
