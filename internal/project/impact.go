package project

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health"
	"cairn/internal/base/git"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
)

// ImpactRequest names what changes. With neither Targets nor Diff, it is the diff against HEAD.
type ImpactRequest struct {
	// Targets are paths of files or folders, and names as Symbol takes them.
	Targets []string
	// Diff is a commit that the working tree is compared with.
	Diff string
	// Depth bounds the chains, and Limit each list in the text; 0 is no bound.
	Depth, Limit int
}

// Impact reports what depends on a change, the tests to run, and what else to look at.
func (p *Project) Impact(ctx context.Context, request ImpactRequest) (*render.Impact, error) {
	if request.Depth < 0 {
		return nil, Usagef("--depth is %d; give 0 for any, or more", request.Depth)
	}
	if err := checkListLimit(request.Limit); err != nil {
		return nil, err
	}
	log, err := p.History(ctx)
	if err != nil {
		return nil, err
	}
	change, err := p.change(ctx, request)
	if err != nil {
		return nil, err
	}
	answer := &render.Impact{Changed: slices.Clone(change.Files), Limit: request.Limit}
	files := slices.Clone(change.Files)
	for _, symbol := range change.Symbols {
		answer.Changed = append(answer.Changed, symbol.Path+"#"+symbol.Name)
		files = append(files, symbol.Path)
	}
	files = sortedSet(files)
	g := graph.New(p.index)
	affected, possible, err := g.Impact(change, request.Depth)
	if err != nil || len(files) == 0 {
		return answer, err
	}
	answer.Affected = withChains(affected)
	reached := slices.Clone(files)
	for _, a := range affected {
		reached = append(reached, a.Path)
	}
	if err := p.addImpactRisks(answer, files); err != nil {
		return nil, err
	}
	answer.Tests = g.TestsAmong(reached)
	p.addPossible(answer, g, possible, reached)
	for _, partner := range log.Partners(files) {
		if p.index.File(partner.Path) != nil {
			answer.Cochanged = append(answer.Cochanged, render.Cochange(partner))
		}
	}
	for _, a := range affected {
		if a.Depth == 1 {
			files = append(files, a.Path)
		}
	}
	for _, memo := range p.Recall(ctx, files, "", math.MaxInt).Memos {
		if memo.Decision != nil {
			answer.Decisions = append(answer.Decisions, *memo.Decision)
		} else {
			answer.Knowledge = append(answer.Knowledge, memo)
		}
	}
	return answer, nil
}

func sortedSet(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}

func withChains(affected []graph.Affected) []render.Affected {
	converted := make([]render.Affected, len(affected))
	chains := make(map[string][]string, len(affected))
	for i, a := range affected {
		chain, ok := chains[a.Via]
		if !ok {
			chain = []string{a.Via}
		}
		chains[a.Path] = append(slices.Clip(chain), a.Path)
		converted[i] = render.Affected{Path: a.Path, Depth: a.Depth, Via: a.Via, Chain: chains[a.Path]}
		if a.Through.Path != "" {
			converted[i].Through = a.Through.Path + "#" + a.Through.Name
		}
	}
	return converted
}

func (p *Project) change(ctx context.Context, request ImpactRequest) (change graph.Change, err error) {
	if len(request.Targets) == 0 && request.Diff == "" {
		request.Diff = "HEAD"
	}
	if request.Diff != "" {
		if p.Repo == nil {
			return change, errors.New("there is no diff outside a git repository; name the paths or symbols that change")
		}
		change.Files, err = git.Changed(ctx, p.Root, request.Diff)
		if err != nil {
			return change, err
		}
		change.Files = slices.DeleteFunc(change.Files, p.tree().Owns)
		change.Earlier, err = p.beforeDiff(ctx, request.Diff, change.Files)
		if err != nil {
			p.notify("the users of removed code may be missing: %v", err)
		}
	}
	for _, target := range request.Targets {
		if err := p.addTarget(&change, target); err != nil {
			if request.Diff == "HEAD" {
				err = fmt.Errorf("%w; to compare with a commit, write --diff=%s", err, target)
			}
			return change, err
		}
	}
	change.Files = sortedSet(change.Files)
	return change, nil
}

// beforeDiff reads how the changed code was at a commit. Other files count only if they are gone.
func (p *Project) beforeDiff(ctx context.Context, ref string, changed []string) (earlier graph.Earlier, err error) {
	commit, err := git.Commit(ctx, p.Root, ref)
	if err != nil {
		return earlier, err
	}
	changed = slices.DeleteFunc(slices.Clone(changed), func(path string) bool {
		file := p.index.File(path)
		return file != nil && !file.Parsed && lang.Detect(path) == ""
	})
	contents, err := git.Contents(ctx, p.Root, commit, changed, files.MaxFileSize)
	earlier = graph.Earlier{Texts: contents, Facts: map[string]*lang.Facts{}}
	for path, data := range contents {
		if version := health.ParseVersion(path, data); version != nil {
			earlier.Facts[path] = version.Facts
		}
	}
	return earlier, err
}

// addTarget reads a target as a path if there is one, and else as a name unless it plainly is a path.
func (p *Project) addTarget(change *graph.Change, target string) error {
	_, files, pathErr := p.filesAt(target)
	if pathErr == nil {
		for i := range files {
			change.Files = append(change.Files, files[i].Path)
		}
		return nil
	}
	found, err := p.definitions(target)
	if err != nil && !strings.Contains(target, "#") && (strings.ContainsAny(target, `/\`) || lang.Detect(target) != "") {
		return pathErr
	}
	for _, d := range found {
		if !slices.Contains(change.Symbols, d.target()) {
			change.Symbols = append(change.Symbols, d.target())
		}
	}
	return err
}
