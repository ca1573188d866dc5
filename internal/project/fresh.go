package project

import (
	"context"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health"
	"cairn/internal/index"
	"cairn/internal/source/files"
	"cairn/internal/source/history"
)

func (p *Project) tree() *files.Tree {
	return &files.Tree{Root: p.Root, Repo: p.Repo, Own: p.Config.Paths}
}

// stored returns the index as it stands.
func (p *Project) stored(ctx context.Context) (_ *index.Index, err error) {
	if p.index == nil {
		p.index, err = index.Open(ctx, p.tree(), p.notify)
		if err == nil {
			p.index.Hurried = p.options.NoWait
			p.importKept(ctx, p.index)
		}
	}
	return p.index, err
}

// Fresh returns the index, synced with the files once in the life of the project.
func (p *Project) Fresh(ctx context.Context) (*index.Index, error) {
	if !p.synced {
		if _, err := p.sync(ctx, false); err != nil {
			return nil, err
		}
	}
	return p.index, nil
}

func (p *Project) sync(ctx context.Context, treeOnly bool) (index.Changes, error) {
	x, err := p.stored(ctx)
	if err != nil {
		return index.Changes{}, err
	}
	changes, err := x.Sync(ctx, index.SyncOptions{TreeOnly: treeOnly, Progress: p.options.Progress, Derive: p.derive})
	p.synced = err == nil && !treeOnly
	if err == nil {
		p.mirror(ctx, x)
	}
	return changes, err
}

// derive renews, inside a sync, all that is computed from more than one file.
func (p *Project) derive(changes *index.Changes) error {
	if err := graph.Update(p.index, changes); err != nil {
		return err
	}
	if err := health.Derive(p.index, changes); err != nil {
		return err
	}
	return p.deriveStack(changes)
}

// Graph returns the graph of the fresh index.
func (p *Project) Graph(ctx context.Context) (*graph.Graph, error) {
	x, err := p.Fresh(ctx)
	if err != nil {
		return nil, err
	}
	return graph.New(x), nil
}

// text reads a file of the index from disk, or gives nil if it may not or cannot be read.
func (p *Project) text(file *index.File) []byte {
	return p.index.Text(file)
}

// History returns the recent commits, reading from git only those that the index lacks. Call it
// before taking anything from the index: storing new commits may bring another process's sync into view.
func (p *Project) History(ctx context.Context) (*history.Log, error) {
	if p.history != nil {
		return p.history, nil
	}
	x, err := p.Fresh(ctx)
	if err != nil {
		return nil, err
	}
	key := history.Key(ctx, p.Repo)
	p.history, err = x.History()
	if err != nil || p.history.Key == key || p.options.NoWait {
		return p.history, err
	}
	err = x.Update(ctx, func() (err error) {
		p.history, err = x.History()
		if err != nil || p.history.Key == key {
			return err
		}
		p.history, err = history.Read(ctx, p.Root, key, p.history)
		if err != nil && ctx.Err() == nil {
			p.notify("answering without git's history: %v", err)
			p.history = &history.Log{}
			return nil
		} else if err != nil {
			return err
		}
		return x.SetHistory(p.history)
	})
	return p.history, err
}
