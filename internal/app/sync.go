package app

import (
	"context"

	"cairn/internal/brief"
	"cairn/internal/index"
	"cairn/internal/scan"
)

// Init builds the index, or brings it up to date. With treeOnly it records the files but reads none.
func (p *Project) Init(ctx context.Context, treeOnly bool) (*brief.Init, error) {
	if _, err := p.sync(ctx, treeOnly); err != nil {
		return nil, err
	}
	if err := p.index.Update(ctx, p.index.MarkInit); err != nil {
		return nil, err
	}
	files := p.index.Files()
	answer := &brief.Init{DBPath: p.index.Path, Files: len(files), TreeOnly: treeOnly, Categories: map[string]int{}, Skipped: p.skipped()}
	paths := make([]string, len(files))
	for i := range files {
		paths[i] = files[i].Path
		answer.Symbols += int(files[i].Symbols)
		answer.Categories[files[i].Category.String()]++
	}
	answer.FilesScanned = len(files) + len(index.Folders(paths))
	return answer, nil
}

// Sync brings the index up to date and says what changed.
func (p *Project) Sync(ctx context.Context) (*brief.Sync, error) {
	changes, err := p.sync(ctx, false)
	if err != nil {
		return nil, err
	}
	return &brief.Sync{Added: len(changes.Added), Modified: len(changes.Modified), Deleted: len(changes.Deleted), Skipped: p.skipped()}, nil
}

// skipped names the files whose contents are missing from the index, but for those that nobody
// expects there, such as images.
func (p *Project) skipped() []brief.Skipped {
	var skipped []brief.Skipped
	files := p.index.Files()
	for i := range files {
		file := &files[i]
		if file.Skip != scan.NotSkipped && (file.Skip != scan.SkipBinary || file.Language != "") {
			skipped = append(skipped, brief.Skipped{Path: file.Path, Reason: file.Skip.String()})
		}
	}
	return skipped
}

// Validate compares every file of the index with the disk, without syncing.
func (p *Project) Validate(ctx context.Context) (*brief.Validation, error) {
	x, err := p.stored(ctx)
	if err != nil {
		return nil, err
	}
	audit, err := x.Validate(ctx)
	return &brief.Validation{
		Consistent: audit.Consistent, Stale: len(audit.Stale), Deleted: len(audit.Deleted), StaleFiles: audit.Stale, DeletedFiles: audit.Deleted,
	}, err
}

// StaleCheck compares a random sample of the index's files with the disk, without syncing.
func (p *Project) StaleCheck(ctx context.Context, sample int) (*brief.StaleCheck, error) {
	if sample < 1 {
		return nil, Usagef("--sample is %d; give 1 or more", sample)
	}
	x, err := p.stored(ctx)
	if err != nil {
		return nil, err
	}
	audit, err := x.Sample(sample)
	stale := len(audit.Stale) + len(audit.Deleted)
	return brief.NewStaleCheck(len(x.Files()), audit.Consistent+stale, stale), err
}
