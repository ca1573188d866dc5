package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/store"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/project/render"
)

// Writer names who writes to the memory. Either part may be empty.
type Writer struct{ Agent, Session string }

// recall runs one operation on the memory. A lease that another writer holds comes back as a *brief.Held.
func recall[T any](ctx context.Context, p *Project, operation func(*memory.Memory) (T, error)) (T, error) {
	settings := p.Config.Memory
	source := &source{ctx: ctx, project: p}
	result, err := operation(memory.Open(memory.Options{
		Store: store.Store{
			Root: safefile.At(p.Root), Dir: p.Config.Paths.Memory, Threshold: settings.Threshold(), Keep: settings.KeepVersions,
			Agent: p.options.Writer.Agent, Session: p.options.Writer.Session, History: memoryHistory{ctx, p}, Now: time.Now, Notify: p.notifyOnce,
		},
		Code: source, FilePerDecision: settings.FilePerDecision, ADRFolders: settings.ADRFolders, Siblings: p.siblings, Rel: p.Rel,
	}))
	if _, wrong := errors.AsType[memory.InputError](err); wrong {
		return result, Usagef("%v", err)
	}
	if held, ok := errors.AsType[*store.HeldError](err); ok {
		return result, &render.Held{Lease: held.Lease, Message: held.Error()}
	}
	return result, err
}

// remember is recall for an operation that writes.
func remember[T any](ctx context.Context, p *Project, operation func(*memory.Memory) (T, error)) (T, error) {
	p.wrote = true
	return recall(ctx, p, operation)
}

// notifyOnce spares the user the same remark for each read of one file.
func (p *Project) notifyOnce(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !slices.Contains(p.said, message) {
		p.said = append(p.said, message)
		p.notify("%s", message)
	}
}

// siblings returns the project's root in each of the repository's other worktrees.
func (p *Project) siblings() (roots []string) {
	if p.Repo == nil {
		return nil
	}
	below, _ := filepath.Rel(p.Repo.Top, p.Root)
	for _, top := range p.Repo.OtherTops() {
		if other := git.At(top); other != nil && other.Common == p.Repo.Common {
			roots = append(roots, filepath.Join(top, below))
		}
	}
	return roots
}

// Decide records a decision.
func (p *Project) Decide(ctx context.Context, decision memory.NewDecision) (render.Decided, error) {
	decided, err := remember(ctx, p, func(m *memory.Memory) (memory.Decided, error) { return m.Decide(ctx, decision) })
	return render.Decided(decided), err
}

// Decisions lists the decisions that pass a filter.
func (p *Project) Decisions(ctx context.Context, filter memory.Filter) (render.Decisions, error) {
	return recall(ctx, p, func(m *memory.Memory) (answer render.Decisions, err error) {
		answer.Decisions, answer.Omitted, err = m.Decisions(filter)
		return answer, err
	})
}

// Confirm renews a decision's citations, or replaces them with cites.
func (p *Project) Confirm(ctx context.Context, id string, cites []string) (render.Revised, error) {
	revised, err := remember(ctx, p, func(m *memory.Memory) (memory.Decision, error) { return m.Confirm(ctx, id, cites) })
	return render.Revised{Decision: revised}, err
}

// Deprecate marks a decision as no longer in force.
func (p *Project) Deprecate(ctx context.Context, id string) (render.Revised, error) {
	revised, err := remember(ctx, p, func(m *memory.Memory) (memory.Decision, error) { return m.Deprecate(ctx, id) })
	return render.Revised{Decision: revised}, err
}

// Note changes the shared context, or only reads it.
func (p *Project) Note(ctx context.Context, change memory.NoteChange) (render.Noted, error) {
	noted, err := remember(ctx, p, func(m *memory.Memory) (memory.Noted, error) { return m.Note(ctx, change) })
	return render.Noted(noted), err
}

// Progress changes the progress summary, or only reads it.
func (p *Project) Progress(ctx context.Context, change memory.ProgressChange) (render.Progress, error) {
	progress, err := remember(ctx, p, func(m *memory.Memory) (memory.Progress, error) { return m.Progress(ctx, change) })
	return render.Progress(progress), err
}

// Quality records an assessment if one is given, and returns the history.
func (p *Project) Quality(ctx context.Context, assessment *document.Assessment) (render.Quality, error) {
	quality, err := remember(ctx, p, func(m *memory.Memory) (memory.Quality, error) {
		if assessment == nil {
			return m.Quality()
		}
		return m.Assess(ctx, *assessment)
	})
	return render.Quality(quality), err
}

// Handoff writes where the work stands, for the next agent.
func (p *Project) Handoff(ctx context.Context, handoff memory.NewHandoff) (render.HandedOff, error) {
	if recent := p.captured(); len(recent) > 0 && recent[0].Worktree == "" {
		handoff.Captured = recent[0]
	}
	done, err := remember(ctx, p, func(m *memory.Memory) (memory.HandedOff, error) { return m.Handoff(ctx, handoff) })
	return render.HandedOff(done), err
}

// Resume gives a new conversation what it needs, most urgent first, within a budget of tokens; 0 is none.
func (p *Project) Resume(ctx context.Context, budget int) (*render.Resume, error) {
	if budget < 0 {
		return nil, Usagef("the budget is %d; give 0 for none, or more", budget)
	}
	return recall(ctx, p, func(m *memory.Memory) (*render.Resume, error) {
		standing, err := m.Summary(ctx)
		if err != nil {
			return nil, err
		}
		standing.Conversations = p.captured()
		return render.NewResume(standing, p.interruptedRuns(), budget), nil
	})
}

// SearchMemory finds the entries of any kind that hold all the words of a topic.
func (p *Project) SearchMemory(ctx context.Context, topic string, archived bool) (render.Found, error) {
	found, err := recall(ctx, p, func(m *memory.Memory) (memory.Found, error) { return m.Search(topic, archived) })
	return render.Found(found), err
}

// recallLimit is how many memos join an answer that has a budget.
const recallLimit = 20

// Recall returns the active decisions, edges and flows that cite one of the files or match the task,
// best first and at most limit of them. Earlier files weigh more. A memory that cannot be read is
// reported, and does not stop the answer that it was to join.
func (p *Project) Recall(ctx context.Context, files []string, task string, limit int) render.Recalled {
	recalled, err := recall(ctx, p, func(m *memory.Memory) (r render.Recalled, err error) {
		r.Memos, r.Beyond, err = m.Related(files, task, limit)
		return r, err
	})
	if err != nil {
		p.notify("answering without the memory: %v", err)
	}
	return recalled
}

// StartSession begins the writer's session, or keeps it alive.
func (p *Project) StartSession(ctx context.Context) (render.Session, error) {
	session, err := remember(ctx, p, func(m *memory.Memory) (memory.Session, error) { return m.StartSession(ctx) })
	return render.Session{Session: session}, err
}

// EndSession ends the writer's session and frees its leases.
func (p *Project) EndSession(ctx context.Context) (render.Session, error) {
	session, err := remember(ctx, p, func(m *memory.Memory) (memory.Session, error) { return m.EndSession(ctx) })
	return render.Session{Session: session}, err
}

// Sessions lists the sessions that have not ended.
func (p *Project) Sessions(ctx context.Context) (render.Sessions, error) {
	sessions, err := recall(ctx, p, (*memory.Memory).Sessions)
	return render.Sessions{Sessions: sessions}, err
}

// subjects lists what a context answer is about: its first files, and its module.
func subjects(files []render.File, module string) (paths []string) {
	const most = 50
	for _, file := range files[:min(len(files), most)] {
		paths = append(paths, file.Path)
	}
	if module != "." {
		paths = append(paths, module)
	}
	return paths
}
