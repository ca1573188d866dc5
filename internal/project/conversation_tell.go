package project

import (
	"context"
	"errors"
	"slices"
	"time"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/rank"
	"cairn/internal/index"
	"cairn/internal/project/render"
)

const (
	// greetingSize is the most bytes that a starting conversation is given.
	greetingSize   = 6000
	greetingBudget = 1800
	// echoTime is how soon a second start for the same cause is the same event, delivered twice.
	echoTime = 2 * time.Second
	// A hint names this many files at most, and none but the first with less than hintScore.
	hintFiles = 3
	hintScore = 0.1
	// toldAtOnce is how many decisions one event brings up. The next event on the file brings up more.
	toldAtOnce = 4
)

func (p *Project) greeting(ctx context.Context) (string, error) {
	for budget := greetingBudget; ; budget = budget * 3 / 4 {
		resume, err := p.Resume(ctx, budget)
		if err != nil {
			return "", err
		}
		if text := resume.Greeting(); len(text) <= greetingSize {
			return text, nil
		}
	}
}

func (t *turn) start(ctx context.Context, cause string) (string, error) {
	record := t.record
	echo := !record.Compacted && record.ResumedFor == cause && time.Since(record.Resumed) < echoTime
	if echo || !t.event.Listening {
		return "", nil
	}
	record.Resumed = time.Now().UTC()
	record.ResumedFor = cause
	record.Compacted = false
	return t.greeting(ctx)
}

func (t *turn) tell(key string) bool { return t.record.Tell(t.event.Listener + ":" + key) }

// untold returns the decisions on files or a task that this listener has not been given.
func (t *turn) untold(ctx context.Context, files []string, task string, limit int) (decisions []memory.Decision) {
	for _, memo := range t.Recall(ctx, files, task, limit).Memos {
		if memo.Decision != nil && len(decisions) < toldAtOnce && t.tell(memo.Decision.ID) {
			decisions = append(decisions, *memo.Decision)
		}
	}
	return decisions
}

// remind gives the decisions that cite the files of an edit.
func (t *turn) remind(ctx context.Context) string {
	files := t.event.Files
	if len(files) == 0 {
		return ""
	}
	return render.Reminder(render.Paths(files[:min(len(files), hintFiles)]), t.untold(ctx, files, "", recallLimit))
}

// hint gives the files and decisions of a prompt, if the ranker is sure of them.
func (t *turn) hint(ctx context.Context) (string, error) {
	if !t.Config.Hooks.Prompt {
		return "", nil
	}
	var found render.Findings
	_, err := t.History(ctx)
	if err == nil {
		err = t.locate(&found, ContextRequest{Task: t.event.Prompt, Mode: render.PointTrace, Limit: new(hintFiles)}, ".")
	}
	if errors.Is(err, index.ErrNotReady) {
		return "", nil
	}
	if err != nil || found.Confidence != string(rank.High) {
		return "", err
	}
	files := slices.DeleteFunc(found.Files, func(file render.File) bool { return file.Score < hintScore })
	decisions := t.untold(ctx, subjects(files, "."), t.event.Prompt, toldAtOnce)
	return render.Hint(slices.DeleteFunc(files, func(file render.File) bool { return !t.tell("file " + file.Path) }), decisions), nil
}

// Warm builds the index and reads git's history, so that no hook has to do without them.
func (p *Project) Warm(ctx context.Context) (files int, err error) {
	if _, err := p.History(ctx); err != nil {
		return 0, err
	}
	return len(p.index.Files()), nil
}
