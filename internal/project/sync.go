package project

import (
	"context"

	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// Init builds the index, or brings it up to date. With treeOnly it records the files but reads none.
func (p *Project) Init(ctx context.Context, treeOnly bool) (*render.Init, error) {
	if _, err := p.sync(ctx, treeOnly); err != nil {
		return nil, err
	}
	if err := p.index.Update(ctx, p.index.MarkInit); err != nil {
		return nil, err
	}
	known := p.index.Files()
	answer := &render.Init{DBPath: p.index.Path, Files: len(known), TreeOnly: treeOnly, Categories: map[string]int{}, Skipped: p.skipped()}
	paths := make([]string, len(known))
	for i := range known {
		paths[i] = known[i].Path
		answer.Symbols += int(known[i].Symbols)
		answer.Categories[known[i].Category.String()]++
	}
	answer.FilesScanned = len(known) + len(index.Folders(paths))
	return answer, nil
}

// Sync brings the index up to date and says what changed.
func (p *Project) Sync(ctx context.Context) (*render.Sync, error) {
	changes, err := p.sync(ctx, false)
	if err != nil {
		return nil, err
	}
	return &render.Sync{Added: len(changes.Added), Modified: len(changes.Modified), Deleted: len(changes.Deleted), Skipped: p.skipped()}, nil
}

// skipped names the files whose contents are missing from the index, but for those that nobody
// expects there, such as images.
func (p *Project) skipped() []render.Skipped {
	var skipped []render.Skipped
	known := p.index.Files()
	for i := range known {
		file := &known[i]
		if file.Skip != files.NotSkipped && (file.Skip != files.SkipBinary || file.Language != "") {
			skipped = append(skipped, render.Skipped{Path: file.Path, Reason: file.Skip.String()})
		}
	}
	return skipped
}

// Validate compares every file of the index with the disk, without syncing.
func (p *Project) Validate(ctx context.Context) (*render.Validation, error) {
	x, err := p.stored(ctx)
	if err != nil {
		return nil, err
	}
	audit, err := x.Validate(ctx)
	return &render.Validation{
		Consistent: audit.Consistent, Stale: len(audit.Stale), Deleted: len(audit.Deleted), StaleFiles: audit.Stale, DeletedFiles: audit.Deleted,
	}, err
}

// StaleCheck compares a random sample of the index's files with the disk, without syncing.
func (p *Project) StaleCheck(ctx context.Context, sample int) (*render.StaleCheck, error) {
	if sample < 1 {
		return nil, Usagef("--sample is %d; give 1 or more", sample)
	}
	x, err := p.stored(ctx)
	if err != nil {
		return nil, err
	}
	audit, err := x.Sample(sample)
	stale := len(audit.Stale) + len(audit.Deleted)
	return render.NewStaleCheck(len(x.Files()), audit.Consistent+stale, stale), err
}
