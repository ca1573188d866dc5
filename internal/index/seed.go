package index

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"

	"cairn/internal/base/git"
	"cairn/internal/source/files"
)

// seed fills a linked worktree's new database from the main checkout's, so that its first sync
// only hashes files and parses those that differ. It reports whether it did.
func (x *Index) seed(ctx context.Context) bool {
	repo := x.tree.Repo
	if repo == nil || repo.MainTop() == "" {
		return false
	}
	below, err := filepath.Rel(repo.Top, x.tree.Root)
	if err != nil {
		return false
	}
	tree := &files.Tree{Root: filepath.Join(repo.MainTop(), below), Repo: git.At(repo.MainTop())}
	tree.Own, tree.Settings = x.tree.Own, x.tree.Settings
	main := &Index{tree: tree, Path: filepath.Join(tree.Root, tree.Own.Index)}
	if tree.Repo == nil || files.Stat(main.Path).Kind != files.Regular || checkTrust(ctx, tree) != nil {
		return false
	}
	main.inUse = flock.New(main.Path + inUseSuffix)
	defer main.Close()
	if shared, _ := main.inUse.TryRLock(); !shared {
		return false
	}
	if found, err := main.inspect(); err != nil || found != usable {
		return false
	}
	// A failed copy is rolled back, which leaves the database empty.
	return x.copyFrom(main.Path) == nil
}

func (x *Index) copyFrom(file string) error {
	return x.conn.Raw(func(driver any) error {
		restorer, ok := driver.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		})
		if !ok {
			return errors.ErrUnsupported
		}
		restore, err := restorer.NewRestore(address(file))
		if err != nil {
			return err
		}
		_, err = restore.Step(-1)
		return errors.Join(err, restore.Finish())
	})
}
