package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Step is one stage of a write.
type Step string

// The steps of a write, in order. The new content is in place once Rename is done.
const (
	Create     Step = "create"
	Fill       Step = "fill"
	Sync       Step = "sync"
	Rename     Step = "rename"
	SyncFolder Step = "sync-folder"
)

// TempSuffix ends the name of a file that is still being written.
const TempSuffix = ".cairn-tmp"

// IsTemp reports whether name is a temporary file, such as a killed writer leaves.
func IsTemp(name string) bool { return strings.HasSuffix(name, TempSuffix) }

// Write replaces name with data, making its folders as needed. Whatever happens, a reader finds
// the old content or the new. A file that exists keeps its permissions.
func (r Root) Write(name string, data []byte) error {
	if err := r.write(name, data); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return nil
}

func (r Root) write(name string, data []byte) error {
	old, err := r.statFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	folder, err := r.makeFolder(path.Dir(name))
	if err != nil {
		return err
	}
	defer folder.Close()

	temp := "." + rand.Text()[:12] + TempSuffix
	var file *os.File
	steps := []struct {
		step Step
		do   func() error
	}{
		{Create, func() (err error) {
			file, err = folder.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if err == nil && old != nil {
				_ = file.Chmod(old.Mode().Perm()) // Some file systems have no permissions.
			}
			return err
		}},
		{Fill, func() error { _, err := file.Write(data); return err }},
		{Sync, func() error { return errors.Join(file.Sync(), file.Close()) }},
		{Rename, func() error { return rename(folder, temp, path.Base(name)) }},
		{SyncFolder, func() error { return syncFolder(folder) }},
	}
	for _, s := range steps {
		var err error
		if r.Before != nil {
			err = r.Before(s.step, name)
		}
		if err == nil {
			err = s.do()
		}
		if err != nil {
			_ = file.Close()
			_ = folder.Remove(temp)
			return err
		}
	}
	return nil
}

// makeFolder opens dir, first making it if it is absent.
func (r Root) makeFolder(dir string) (*os.Root, error) {
	if _, err := r.Stat(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.FromSlash(dir), 0o777); err != nil {
		return nil, err
	}
	return root.OpenRoot(filepath.FromSlash(dir))
}

// Remove deletes a file or an empty folder. That it is already absent is no error.
func (r Root) Remove(name string) error {
	_, err := r.Stat(name)
	if err == nil {
		err = os.Remove(r.Path(name))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Ignore makes dir, with a .gitignore that hides the folder and itself from git, all but the
// given patterns. A .gitignore that is already there is left as it is.
func (r Root) Ignore(dir string, except ...string) error {
	name := path.Join(dir, ".gitignore")
	if _, err := r.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	rules := []byte("*\n")
	for _, pattern := range except {
		rules = fmt.Appendf(rules, "!%s\n", pattern)
	}
	return r.Write(name, rules)
}
