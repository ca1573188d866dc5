package project

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/knowledge"
	"cairn/internal/analysis/memory/phase"
	"cairn/internal/base/safefile"
	"cairn/internal/base/trace"
	"cairn/internal/index"
)

// mirrorWait is how long a write waits for the index's writer. The next sync catches up anyway.
const mirrorWait = 200 * time.Millisecond

// Records opens the memory for its knowledge or its phase log. It first opens a database that is there, since the
// skill's own scripts may have written to it. That needs no sync, and cannot fail the request.
func (p *Project) Records(ctx context.Context) *memory.Memory {
	if _, err := safefile.At(p.Root).Stat(p.Config.Paths.Index); err == nil {
		if x, err := p.Stored(ctx); err != nil {
			p.Notify("the database was not searched for knowledge: %v", err)
		} else if added, _ := x.AddedRows(); added.Len() > 0 {
			p.mirror(ctx, x)
		}
	}
	return p.EditMemory(ctx)
}

// MirrorRecords renews the database's copy of the knowledge and the phase log after a write.
func (p *Project) MirrorRecords(ctx context.Context) {
	soon, cancel := context.WithTimeout(ctx, mirrorWait)
	defer cancel()
	if x, err := p.Stored(ctx); err == nil {
		p.mirror(soon, x)
	}
}

// mirror fills the mirror tables from the memory's text, if either has changed. What scripts added goes there first.
func (p *Project) mirror(ctx context.Context, x *index.Index) {
	defer trace.Step("copy the memory to the index")()
	m := p.Memory(ctx)
	hash, err := m.RecordsHash()
	added, _ := x.AddedRows() // SetMirror meets the same error.
	if key, _ := x.MirrorKey(); err == nil && (key != hash || added.Len() > 0) {
		err = x.SetMirror(ctx, func(added index.Mirror) (string, index.Mirror, error) {
			if added.Len() > 0 {
				if _, err := m.Import(ctx, recordsOf(added), true); err != nil {
					return "", index.Mirror{}, err
				}
				p.Notify("saved the rows that a script added to %s in %s", p.Config.Paths.Index, p.Config.Paths.Memory)
			}
			hash, hashErr := m.RecordsHash()
			records, err := m.Records()
			return hash, rowsOf(records), errors.Join(hashErr, err)
		})
	}
	if err != nil && ctx.Err() == nil {
		p.NotifyOnce("the knowledge and phase tables are out of date: %v", err)
	}
}

// importKept moves what the skill's own scripts stored in a database into the memory's text.
func (p *Project) importKept(ctx context.Context, x *index.Index) {
	err := x.ImportKept(func(file string, rows index.Mirror) error {
		added, err := p.Memory(ctx).Import(ctx, recordsOf(rows), false)
		if err == nil && added > 0 {
			p.Notify("imported %d rows of knowledge and phases from %s into %s", added, file, p.Config.Paths.Memory)
		}
		return err
	})
	if err != nil {
		p.Notify("the knowledge in an earlier database is not imported yet: %v", err)
	}
}

// reformatTime gives a time in another layout, or as it is if it cannot be read.
func reformatTime(text, layout string) string {
	if at, ok := document.ParseTime(text); ok {
		return at.UTC().Format(layout)
	}
	return text
}

const skillTime = "2006-01-02T15:04:05-07:00"

func rowsOf(r memory.Records) (rows index.Mirror) {
	with := func(c knowledge.Common, row index.Row) index.Row {
		row["confidence"] = c.Confidence
		row["session_hash"] = c.Session
		row["updated_at"] = reformatTime(c.Updated, skillTime)
		return row
	}
	for _, e := range r.Edges {
		rows.Edges = append(rows.Edges,
			with(e.Common, index.Row{"source_file": e.SourceFile, "source_symbol": e.SourceSymbol,
				"target_file": e.TargetFile, "target_symbol": e.TargetSymbol, "relation": e.Relation,
				"context": e.Context}))
	}
	for _, f := range r.Flows {
		steps, _ := json.Marshal(f.Steps) // Strings always encode.
		rows.Flows = append(rows.Flows,
			with(f.Common, index.Row{"flow_name": f.Name, "steps": string(steps), "description": f.Description}))
	}
	for _, e := range r.Events {
		rows.Phases = append(rows.Phases, index.Row{
			"slice_id": e.Slice, "phase": e.Phase, "event": e.Event, "outputs": e.Outputs,
			"gate_detail": e.Detail, "session_hash": e.Session, "created_at": reformatTime(e.At, time.DateTime),
		})
	}
	return rows
}

func recordsOf(rows index.Mirror) (r memory.Records) {
	common := func(row index.Row) knowledge.Common {
		return knowledge.Common{
			Confidence: cmp.Or(row["confidence"], knowledge.Validated), Session: row["session_hash"],
			Updated: row["updated_at"],
		}
	}
	for _, row := range rows.Edges {
		r.Edges = append(r.Edges, knowledge.Edge{
			SourceFile: row["source_file"], SourceSymbol: row["source_symbol"], TargetFile: row["target_file"],
			TargetSymbol: row["target_symbol"], Relation: row["relation"], Context: row["context"],
			Common: common(row),
		})
	}
	for _, row := range rows.Flows {
		r.Flows = append(r.Flows, knowledge.Flow{
			Name: row["flow_name"], Steps: knowledge.ParseSteps(row["steps"]), Description: row["description"],
			Common: common(row),
		})
	}
	for _, row := range rows.Phases {
		r.Events = append(r.Events, phase.Event{
			Slice: row["slice_id"], Phase: row["phase"], Event: row["event"], Outputs: row["outputs"],
			Detail: row["gate_detail"], Session: row["session_hash"],
			At: reformatTime(row["created_at"], time.RFC3339),
		})
	}
	return r
}
