package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"cairn/internal/analysis/memory"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (s *server) addTools(protocol *sdk.Server) {
	add := func(name string, readOnly bool, fresh func() request, description string) {
		hints := &sdk.ToolAnnotations{ReadOnlyHint: readOnly, OpenWorldHint: new(false), DestructiveHint: new(false)}
		protocol.AddTool(&sdk.Tool{Name: name, Description: description, InputSchema: schema(fresh()), Annotations: hints},
			func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return result(s.call(ctx, call, fresh())), nil
			})
	}
	add("context", true, func() request { return &contextRequest{} },
		"Call first for any coding task, before searching or reading files. Gives the likeliest files and symbols, their tests, "+
			"and the decisions that bind them. With no task, maps a module or the project.")
	add("lookup", true, func() request { return &lookupRequest{} },
		"Call instead of grep or reading whole files. Gives a symbol's definition, callers and callees, or the outline of files.")
	add("impact", true, func() request { return &impactRequest{} },
		"Call before changing shared code, and after editing to pick tests. Gives dependents, tests to run and decisions. "+
			"With no arguments, takes the uncommitted changes.")
	add("health", true, func() request { return &healthRequest{} },
		"Call with check before finishing a change: gives what it made worse. Without check, gives complexity, coverage and risk "+
			"of files, or what to fix first in the project.")
	add("recall", true, func() request { return &recallRequest{} },
		"Call with no arguments when starting or resuming work: gives the handoff, tasks, edited files and decisions. "+
			"With topic or file, searches the memory; do so before reversing a design choice.")
	add("remember", false, func() request { return &rememberRequest{} },
		"Call when you make a design choice, finish or get blocked on a task, learn how code connects, or hand over. Saves to the shared memory. Arguments by kind: "+
			usageByKind()+".")
	add("phase", false, func() request { return &phaseRequest{} },
		"Call when work is staged as plan, execute, validate, deliver: enter each phase, gate it with its result, reconcile at the end. "+
			"A phase is refused until the one before it has passed.")
}

type contextRequest struct {
	Task     string `json:"task" about:"The task in plain words, with any names or error text"`
	Mode     string `json:"mode" enum:"point-trace focused-scan broad-scan full-scan" about:"Default: point-trace with a task, focused-scan with a module, else broad-scan"`
	Module   string `json:"module" about:"Keep to this folder"`
	Limit    *int   `json:"limit" about:"Most files"`
	Excerpts bool   `json:"excerpts" about:"Add the code of the best symbols"`
	clipped
}

func (r *contextRequest) call(ctx context.Context, p *project.Project) (render.Result, error) {
	return p.Context(ctx, project.ContextRequest{Task: r.Task, Mode: r.Mode, Module: r.Module, Budget: r.budget(), Limit: r.Limit, Excerpts: r.Excerpts})
}

type lookupRequest struct {
	Name  string   `json:"name" about:"A symbol: name, Type.method or PATH#NAME"`
	Paths []string `json:"paths" about:"Files or folders to outline"`
	clipped
}

func (r *lookupRequest) call(ctx context.Context, p *project.Project) (render.Result, error) {
	switch {
	case (r.Name == "") == (len(r.Paths) == 0):
		return nil, project.Usagef("give either name, for a symbol, or paths, for the outline of files; for a symbol in one file, name is PATH#NAME")
	case r.Name != "":
		return p.Symbol(ctx, r.Name, project.DefaultListLimit)
	}
	return p.Outline(ctx, r.Paths)
}

type impactRequest struct {
	Targets []string `json:"targets" about:"Paths or symbol names"`
	Diff    string   `json:"diff" about:"Take the files that differ from this git ref"`
	Depth   int      `json:"depth" about:"Longest chain to follow"`
	clipped
}

func (r *impactRequest) call(ctx context.Context, p *project.Project) (render.Result, error) {
	return p.Impact(ctx, project.ImpactRequest{Targets: r.Targets, Diff: r.Diff, Depth: r.Depth, Limit: project.DefaultListLimit})
}

type healthRequest struct {
	Paths []string `json:"paths" about:"Files or folders"`
	Check bool     `json:"check" about:"Compare the working tree with HEAD"`
	Base  string   `json:"base" about:"Check against this git ref instead"`
	clipped
}

func (r *healthRequest) call(ctx context.Context, p *project.Project) (render.Result, error) {
	switch {
	case !r.Check && r.Base == "":
		return p.Health(ctx, project.HealthRequest{Paths: r.Paths, Limit: project.DefaultHealthLimit})
	case len(r.Paths) > 0:
		return nil, project.Usagef("a check covers every changed file; leave out paths, or leave out check and base")
	}
	return p.Check(ctx, project.CheckRequest{Base: r.Base})
}

type recallRequest struct {
	Topic    string `json:"topic" about:"Words that an entry must all hold"`
	File     string `json:"file" about:"Only the decisions that cite this path"`
	Archived bool   `json:"archived" about:"Search the archives too"`
	clipped
}

// A new conversation should not wait for the first index.
func (r *recallRequest) adjust(options *project.Options) { options.NoWait = true }

func (r *recallRequest) call(ctx context.Context, p *project.Project) (render.Result, error) {
	switch {
	case r.File != "":
		return p.Decisions(ctx, memory.Filter{Topic: r.Topic, File: r.File, Archived: r.Archived})
	case strings.TrimSpace(r.Topic) != "":
		return p.SearchMemory(ctx, r.Topic, r.Archived)
	}
	return p.Resume(ctx, r.budget())
}

type phaseRequest struct {
	Action  string   `json:"action" enum:"enter gate reconcile status" required:"true"`
	Slice   string   `json:"slice" about:"The piece of work's name"`
	Phase   string   `json:"phase" for:"enter gate" enum:"plan execute validate deliver"`
	Result  string   `json:"result" for:"gate" enum:"pass fail"`
	Outputs jsonText `json:"outputs" for:"gate" about:"JSON [{path}]: files that the phase produced"`
	Detail  jsonText `json:"detail" for:"gate" about:"Any JSON"`
}

func (r *phaseRequest) call(ctx context.Context, p *project.Project) (render.Result, error) {
	switch r.Action {
	case "enter":
		return p.EnterPhase(ctx, r.Slice, r.Phase)
	case "gate":
		return p.Gate(ctx, memory.Gate{Slice: r.Slice, Phase: r.Phase, Result: r.Result, Outputs: string(r.Outputs), Detail: string(r.Detail)})
	case "reconcile":
		return p.Reconcile(ctx, r.Slice)
	}
	return p.PhaseStatus(ctx, r.Slice)
}
