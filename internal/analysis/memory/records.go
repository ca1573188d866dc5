package memory

import (
	"context"
	"slices"

	"cairn/internal/analysis/memory/cite"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/knowledge"
	"cairn/internal/analysis/memory/md"
	"cairn/internal/analysis/memory/phase"
	"cairn/internal/analysis/memory/store"
)

// Records is the part of the memory that the skill's own scripts keep in a database.
type Records struct {
	Edges  []knowledge.Edge
	Flows  []knowledge.Flow
	Events phase.Log
}

// Records returns the knowledge and the phase log as they are stored.
func (m *Memory) Records() (r Records, err error) {
	r.Edges, err = read(m, document.Edges, knowledge.ReadEdges)
	if err != nil {
		return r, err
	}
	r.Flows, err = read(m, document.Flows, knowledge.ReadFlows)
	if err != nil {
		return r, err
	}
	r.Events, err = read(m, document.Phases, phase.Read)
	return r, err
}

// RecordsHash changes whenever Records does, and is "" while there are none.
func (m *Memory) RecordsHash() (hash string, err error) {
	for _, kind := range []document.Kind{document.Edges, document.Flows, document.Phases} {
		data, err := m.store.Raw(kind)
		if err != nil {
			return "", err
		}
		if len(data) > 0 {
			hash += store.Hash(data)
		}
	}
	return hash, nil
}

// Import adds the records that the memory lacks, with replace updates the others, and counts them. Unlike a writer's,
// they are not refused for citing what is gone: they are kept, and read as missing.
func (m *Memory) Import(ctx context.Context, r Records, replace bool) (added int, err error) {
	var c cleaner
	var edges, flows []knowledge.Record
	for _, e := range r.Edges {
		e.Citations = m.citeKnown(e.Refs())
		e.Context = c.redact(md.Printable(e.Context))
		edges = append(edges, e.Record())
	}
	for _, f := range r.Flows {
		f.Citations = m.citeKnown(knowledge.Placed(f.Refs()))
		f.Description = c.redact(md.Printable(f.Description))
		for i := range f.Steps {
			f.Steps[i].Action = c.redact(f.Steps[i].Action)
		}
		flows = append(flows, f.Record())
	}
	err = m.store.Locked(ctx, func(tx store.Tx) error {
		for kind, records := range map[document.Kind][]knowledge.Record{document.Edges: edges, document.Flows: flows} {
			err := tx.Edit(kind, func(doc *md.Doc) error {
				added += knowledge.Upsert(doc, records, replace)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return tx.Edit(document.Phases, func(doc *md.Doc) error {
			have := phase.Read(doc)
			for _, e := range r.Events {
				e.ID = document.DerivedID("p", e.Slice, e.Phase, e.Event, e.At)
				e.Detail = c.redact(e.Detail)
				if !slices.ContainsFunc(have, func(old phase.Event) bool { return old.ID == e.ID }) {
					phase.Append(doc, e)
					added++
				}
			}
			return nil
		})
	})
	if err == nil {
		_, err = m.finish(&c)
	}
	return added, err
}

func (m *Memory) citeKnown(refs []cite.Ref) []cite.Citation {
	citations := make([]cite.Citation, len(refs))
	for i, ref := range refs {
		var err error
		citations[i], err = m.checker.Cite(ref)
		if err != nil {
			citations[i].Ref = ref
		}
	}
	return citations
}
