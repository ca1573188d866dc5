package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

type rememberRequest struct {
	Kind string `json:"kind" enum:"decision note progress quality handoff edges flows confirm deprecate" required:"true"`

	Title        string   `json:"title" for:"decision"`
	Decision     string   `json:"decision" for:"decision"`
	Rationale    string   `json:"rationale" for:"decision"`
	Context      string   `json:"context" for:"decision"`
	Alternatives string   `json:"alternatives" for:"decision"`
	Impact       string   `json:"impact" for:"decision"`
	Cite         []string `json:"cite" for:"decision confirm" about:"PATH or PATH#NAME of the code that it is about"`
	Supersedes   string   `json:"supersedes" for:"decision"`
	ID           string   `json:"id" for:"confirm deprecate" about:"A decision's id"`

	Text     string   `json:"text" for:"note"`
	Focus    string   `json:"focus" for:"note"`
	Next     []string `json:"next" for:"note"`
	NextDone []string `json:"next_done" for:"note"`

	Story     string   `json:"story" for:"progress quality"`
	Add       []string `json:"add" for:"progress"`
	Done      []string `json:"done" for:"progress"`
	Block     []string `json:"block" for:"progress"`
	Unblock   []string `json:"unblock" for:"progress"`
	FromStory string   `json:"from_story" for:"progress" about:"A file with checkboxes"`

	Overall           string `json:"overall" for:"quality"`
	AuditScore        string `json:"audit_score" for:"quality"`
	PatternCompliance string `json:"pattern_compliance" for:"quality"`
	DebtScore         string `json:"debt_score" for:"quality"`
	Details           string `json:"details" for:"quality"`

	To    string `json:"to" for:"handoff"`
	Notes string `json:"notes" for:"handoff"`

	Data jsonText `json:"data" for:"edges flows" about:"JSON. edges: [{source_file,source_symbol,relation,target_file,target_symbol,confidence}]; relation: calls|extends|implements|triggers|reads|writes|validates|delegates; confidence: validated|inferred. flows: [{flow_name,steps:[{file,symbol,action}]}]"`

	Agent string `json:"agent" about:"Your role"`
}

// usageByKind lists the arguments that go with each kind.
func usageByKind() string {
	fields := arguments(&rememberRequest{})
	var usages []string
	for kind := range strings.FieldsSeq(fields[0].Tag.Get("enum")) {
		var names []string
		for _, field := range fields {
			if slices.Contains(strings.Fields(field.Tag.Get("for")), kind) {
				names = append(names, field.Tag.Get("json"))
			}
		}
		usages = append(usages, kind+"("+strings.Join(names, ", ")+")")
	}
	return strings.Join(usages, "; ")
}

func (r *rememberRequest) adjust(options *project.Options) {
	options.Writer.Agent = cmp.Or(r.Agent, options.Writer.Agent)
}

func (r *rememberRequest) call(ctx context.Context, p *project.Project) (render.Result, error) {
	switch r.Kind {
	case "decision":
		return p.Decide(ctx, memory.NewDecision{Title: r.Title, Decision: r.Decision, Rationale: r.Rationale, Context: r.Context,
			Alternatives: r.Alternatives, Impact: r.Impact, Cites: r.Cite, Supersedes: r.Supersedes})
	case "confirm":
		return p.Confirm(ctx, r.ID, r.Cite)
	case "deprecate":
		return p.Deprecate(ctx, r.ID)
	case "note":
		change := memory.NoteChange{Text: r.Text, Next: r.Next, NextDone: r.NextDone}
		if r.Focus != "" {
			change.Focus = &r.Focus
		}
		return p.Note(ctx, change)
	case "progress":
		return p.Progress(ctx, memory.ProgressChange{Story: r.Story, Add: r.Add, Done: r.Done, Block: r.Block, Unblock: r.Unblock, FromStory: r.FromStory})
	case "quality":
		return p.Quality(ctx, &document.Assessment{Story: r.Story, Overall: r.Overall, AuditScore: r.AuditScore,
			PatternCompliance: r.PatternCompliance, DebtScore: r.DebtScore, Details: r.Details})
	case "handoff":
		if r.To == "" {
			return nil, project.Usagef("a handoff needs to, the name or role of the next agent")
		}
		return p.Handoff(ctx, memory.NewHandoff{To: r.To, Notes: r.Notes})
	}
	if r.Data == "" {
		return p.Knowledge(ctx, r.Kind, nil)
	}
	return p.Knowledge(ctx, r.Kind, new(string(r.Data)))
}
