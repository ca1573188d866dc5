package assess

import (
	"context"
	"runtime"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/origin"
	"cairn/internal/base/git"
	"cairn/internal/base/parallel"
	"cairn/internal/project"
	"cairn/internal/source/files"
	"cairn/internal/source/history"
	"cairn/internal/source/lang/facts"
)

// maxSuspects bounds the functions whose history git is asked for.
const maxSuspects = 24

// FixFirst returns the n most pressing debts, each with what to do about it.
func FixFirst(ctx context.Context, s *project.Snapshot, a *Assessment, n int) []health.Debt {
	suspects := a.Suspects(a.Debt, maxSuspects)
	name := func(f health.Function) string { return f.Path + "#" + f.Name }
	known := map[string]history.Activity{}
	ReadCache(s, activityCache, s.History.Key, &known)
	unknown := slices.DeleteFunc(slices.Clone(suspects), func(f health.Function) bool {
		_, ok := known[name(f)]
		return ok
	})
	for i, activity := range readActivity(ctx, s, unknown) {
		known[name(unknown[i])] = activity
	}
	if len(unknown) > 0 && ctx.Err() == nil {
		WriteCache(s, activityCache, s.History.Key, known)
	}
	activity := map[health.Function]history.Activity{}
	for _, f := range suspects {
		activity[f] = known[name(f)]
	}
	return a.FixFirst(a.Debt, activity, n)
}

// readActivity counts each function's commits of the last year. One that git cannot trace has none.
func readActivity(ctx context.Context, s *project.Snapshot, functions []health.Function) []history.Activity {
	if len(functions) == 0 {
		return nil
	}
	var paths []string
	for _, f := range functions {
		paths = append(paths, f.Path)
	}
	// The working tree's lines are not HEAD's.
	committed, _ := git.Contents(ctx, s.Root, "HEAD", project.SortedSet(paths), files.MaxFileSize)
	activity := make([]history.Activity, len(functions))
	var reading parallel.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range functions {
		reading.Go(func() error {
			if version := health.ParseVersion(f.Path, committed[f.Path]); version != nil {
				activity[i] = activityOf(ctx, s, f, version.Facts.Functions)
			}
			return nil
		})
	}
	_ = reading.Wait() // None fails.
	return activity
}

// activityOf takes the hardest of the functions that have the name.
func activityOf(ctx context.Context, s *project.Snapshot, f health.Function, all []facts.Measure) (a history.Activity) {
	var hardest facts.Measure
	for _, m := range all {
		if m.Name == f.Name && m.Cognitive >= hardest.Cognitive {
			hardest = m
		}
	}
	if hardest.Line == 0 {
		return a
	}
	since := health.YearStart(s.History)
	ids, _ := origin.Touching(ctx, s.Root, f.Path, origin.Span{First: hardest.Line, Last: hardest.EndLine}, since)
	for _, id := range ids {
		// Merges and bulk commits do not count.
		if commit := s.History.Find(id); commit != nil && commit.Time >= since && len(commit.Files) > 0 {
			a.Changes++
			if commit.FixesBug() {
				a.Fixes++
			}
		}
	}
	return a
}
