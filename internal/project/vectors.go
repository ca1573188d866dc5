package project

import (
	"context"

	"cairn/internal/analysis/embedding"
)

// Vectors syncs the index and its files' vectors, and returns them. It gives nil where the user has added no model,
// or one that cannot be used. Call it before taking a Snapshot, since it may write to the index.
func (p *Project) Vectors(ctx context.Context) (*embedding.Vectors, error) {
	if p.Options.NoWait {
		return nil, nil
	}
	model, err := embedding.Installed()
	if err != nil {
		p.Notify("searching by words alone: %v", err)
	}
	if model == nil {
		return nil, nil
	}
	s, err := p.CodeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	return embedding.Update(ctx, s.Index, model)
}
