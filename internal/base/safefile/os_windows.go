package safefile

import (
	"os"
	"time"
)

// rename retries, because Windows refuses to replace a file while a reader has it open.
func rename(folder *os.Root, from, to string) error {
	for wait := time.Millisecond; ; wait *= 2 {
		if err := folder.Rename(from, to); err == nil || wait > time.Second {
			return err
		}
		time.Sleep(wait)
	}
}

// syncFolder does nothing: Windows cannot sync a folder.
func syncFolder(*os.Root) error { return nil }
