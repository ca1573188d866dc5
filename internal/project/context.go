package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/rank"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// defaultLimit is how many files answer a task.
const defaultLimit = 10

// sideLimit is the same where the task is not all that the mode shows.
const sideLimit = 3

// ContextRequest asks what there is to know for a task, of a module, or of the whole project.
type ContextRequest struct {
	Task string
	// Mode is one of brief's modes, or "" to choose by the other fields.
	Mode   string
	Module string
	// Budget is in tokens; 0 is none.
	Budget int
	// Limit is the most files; 0 is all, and nil the mode's default.
	Limit    *int
	Excerpts bool
}

func (r *ContextRequest) check() error {
	r.Task = strings.TrimSpace(r.Task)
	modes := []string{render.PointTrace, render.FocusedScan, render.BroadScan, render.FullScan}
	switch {
	case r.Mode != "" && !slices.Contains(modes, r.Mode):
		return Usagef("--mode is %q; give one of %s", r.Mode, strings.Join(modes, ", "))
	case r.Budget < 0:
		return Usagef("--budget is %d; give a number of tokens, or 0 for no bound", r.Budget)
	case r.Limit != nil && *r.Limit < 0:
		return Usagef("--limit is %d; give a number of files, or 0 for all", *r.Limit)
	case r.Mode == render.PointTrace && r.Task == "":
		return Usagef("point-trace needs a task; give one in plain words")
	case r.Mode == render.FocusedScan && r.Task == "" && r.Module == "":
		return Usagef("focused-scan needs a module; give --module DIR, or a task")
	case r.Task != "":
		r.Mode = cmp.Or(r.Mode, render.PointTrace)
	case r.Module != "":
		r.Mode = cmp.Or(r.Mode, render.FocusedScan)
	default:
		r.Mode = cmp.Or(r.Mode, render.BroadScan)
	}
	return nil
}

func (r *ContextRequest) limit(usual int) int {
	if r.Limit == nil {
		return usual
	}
	return *r.Limit
}

// Context is the main job: the files and symbols that a task concerns, inside a budget.
func (p *Project) Context(ctx context.Context, request ContextRequest) (*render.Context, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	_, err := p.History(ctx)
	module := "."
	if err == nil && request.Module != "" {
		module, _, err = p.filesAt(request.Module)
	}
	found := &render.Findings{Mode: request.Mode, Confidence: string(rank.None), HasTask: request.Task != ""}
	if err == nil {
		err = p.gather(found, request, module)
	}
	if err == nil {
		err = p.addHealth(ctx, found, module)
	}
	if err != nil {
		return nil, err
	}
	found.Recalled = p.Recall(ctx, subjects(slices.Concat(found.Files, found.Outlines), cmp.Or(found.Module, module)), request.Task, recallLimit)
	return render.FitContext(found, request.Budget), nil
}

// gather finds what the task concerns, and then what the mode adds.
func (p *Project) gather(found *render.Findings, request ContextRequest, module string) error {
	if found.HasTask {
		if err := p.locate(found, request, module); err != nil {
			return err
		}
	}
	switch {
	case request.Mode == render.BroadScan || request.Mode == render.FullScan:
		return p.survey(found, request, module)
	case request.Mode == render.FocusedScan && request.Module != "":
		return p.focus(found, request, module)
	case found.Confidence == string(rank.None):
		return nil
	case request.Mode == render.FocusedScan:
		return p.focus(found, request, files.Dir(found.Files[0].Path))
	}
	return p.trace(graph.New(p.index), found.Files)
}
