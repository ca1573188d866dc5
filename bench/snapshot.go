package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"cairn/internal/analysis/rank"
	"cairn/internal/base/config"
	"cairn/internal/index"
	"cairn/internal/source/files"
)

// A snapshot is a commit's files, as hard links, with the index that Cairn built of them. Building
// those takes most of a training run, so they are kept from one run to the next.

func snapshotDir(folder string, t task) string { return filepath.Join(folder, t.Base) }

func hasSnapshot(folder string, t task) bool {
	_, err := os.Stat(snapshotDir(folder, t))
	return err == nil
}

func makeSnapshots(cairn, clone, folder string, tasks []task) error {
	missing := slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return hasSnapshot(folder, t) })
	if len(missing) == 0 {
		return nil
	}
	return eachCheckout(clone, folder, missing, func(dir string, tasks []task) error {
		if _, err := output(exec.Command(cairn, "context", "index and history"), dir); err != nil {
			return err
		}
		target := snapshotDir(folder, tasks[0])
		if err := errors.Join(os.RemoveAll(target+".part"), freeze(dir, target+".part")); err != nil {
			return err
		}
		return os.Rename(target+".part", target)
	})
}

// freeze can link the files because git replaces a file rather than writing into it.
func freeze(dir, target string) error {
	return filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		copied := target + file[len(dir):]
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git":
			return filepath.SkipDir
		case entry.Name() == ".cache":
			if err := os.CopyFS(copied, os.DirFS(file)); err != nil {
				return err
			}
			return filepath.SkipDir
		case entry.IsDir():
			return os.Mkdir(copied, 0o755)
		case entry.Type().IsRegular():
			return os.Link(file, copied)
		}
		return nil
	})
}

// withSnapshot opens a snapshot's index as it stands.
func withSnapshot(dir string, use func(rank.Source) error) error {
	tree := &files.Tree{Root: dir, Own: config.Default().Paths}
	x, err := index.Open(context.Background(), tree, func(string, ...any) {})
	if err != nil {
		return err
	}
	defer x.Close()
	if len(x.Files()) == 0 {
		return errors.New(dir + " was indexed by another version of Cairn; empty the snapshots folder")
	}
	log, err := x.History()
	if err != nil {
		return err
	}
	return use(rank.Source{Index: x, History: log, Text: func(file *index.File) []byte { return tree.Text(file.Entry()) }})
}
