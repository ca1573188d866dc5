package project

import (
	"context"
	"errors"
	"slices"

	"cairn/internal/analysis/change"
	"cairn/internal/base/git"
	"cairn/internal/base/parallel"
	"cairn/internal/source/files"
)

// Diff takes a Snapshot, and compares it with a commit. With "" for the commit, every file is new.
func (p *Project) Diff(ctx context.Context, commit string) (*Snapshot, *change.Diff, error) {
	var changed []string
	var contents map[string][]byte
	owns := p.Tree().Owns
	var reading parallel.Group
	reading.Go(func() (err error) {
		wanted := func(path string) bool { return !owns(path) && files.Categorize(path) != files.Asset }
		changed, contents, err = git.Difference(ctx, p.Root, commit, wanted, files.MaxFileSize)
		return err
	})
	s, err := p.Snapshot(ctx)
	if err := errors.Join(err, reading.Wait()); err != nil {
		return nil, nil, err
	}
	diff, err := change.New(s.Index, s.Graph, slices.DeleteFunc(changed, owns), contents)
	return s, diff, err
}
