// Package sessions starts, ends and lists the sessions of the memory's writers.
package sessions

import (
	"cmp"
	"context"
	"fmt"

	"cairn/internal/analysis/memory"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// Command declares session.
func Command() command.Command {
	return command.Command{Use: "session", Short: "Start, end or list sessions", Sub: []command.Command{{
		Use: "start", Short: "Start a session, or keep it alive", Writes: true,
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) {
			session, err := p.EditMemory(ctx).StartSession(ctx)
			return Session{session}, err
		},
	}, {
		Use: "end", Short: "End a session and free its locks", Writes: true,
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) {
			session, err := p.EditMemory(ctx).EndSession(ctx)
			return Session{session}, err
		},
	}, {
		Use: "list", Short: "List the sessions that have not ended",
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) {
			sessions, err := p.Memory(ctx).Sessions()
			return Sessions{sessions}, err
		},
	}}}
}

// Session is one session that was started or ended.
type Session struct {
	Session memory.Session `json:"session"`
}

// Text implements render.Result.
func (a Session) Text() string {
	if a.Session.Active {
		return render.Entry("session ", a.Session.ID+" started")
	}
	return render.Entry("session ", a.Session.ID+" ended")
}

// Sessions lists the sessions that have not ended.
type Sessions struct {
	Sessions []memory.Session `json:"sessions"`
}

// Text implements render.Result.
func (a Sessions) Text() (text string) {
	for _, s := range a.Sessions {
		state := "dead"
		if s.Active {
			state = "active"
		}
		text += render.Entry("", fmt.Sprintf("%s %s [%s] last seen %s", s.ID, s.Agent, state, s.LastSeen))
	}
	return cmp.Or(text, "no sessions\n")
}
