// Package origin finds the commits that explain some lines of code. Git does the tracing; this package decides which
// commits to look behind, and which of them tell the most.
package origin

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"cairn/internal/base/git"
	"cairn/internal/base/parallel"
	"cairn/internal/base/safefile"
)

// Result is the history of some lines.
type Result struct {
	// Commits are the most telling first.
	Commits []*Commit
	// Uncommitted counts the lines that no commit has.
	Uncommitted int
	// ShallowEnd is the commit at which a shallow clone's history of the lines stops, or nil.
	ShallowEnd *Commit
	// Partial is set if git lacks the file's older versions. Commits are then the file's latest, not the lines'.
	Partial bool
}

const (
	// maxRounds and maxLooks bound how deep the search goes, and how many blames one round runs.
	maxRounds = 3
	maxLooks  = 2
	// enough is how many commits with a reason of their own end the search for earlier versions.
	enough = 3
	// earlierWeight is what an earlier version of a line counts, and mechanicalWeight a mechanical change.
	earlierWeight    = 0.4
	mechanicalWeight = 0.05
)

type tracer struct {
	top     string
	commits map[string]*Commit
	// ignored holds the commits of .git-blame-ignore-revs, and shallow those whose parents the clone lacks.
	ignored, shallow map[string]bool
}

// lead is some lines of one commit, behind which the search may look.
type lead struct {
	query
	// weight is what each of the lines counts: 1 while they stand as that commit left them.
	weight float64
	lines  int
}

// Trace finds the commits behind some lines of a file, which is named from the work tree's top and holds text now.
// No spans is the whole file.
func Trace(ctx context.Context, repo *git.Repo, file string, text []byte, spans []Span) (*Result, error) {
	t := &tracer{
		top: repo.Top, commits: map[string]*Commit{},
		ignored: readIDs(repo.Top, ".git-blame-ignore-revs"), shallow: readIDs(repo.Common, "shallow"),
	}
	lines := bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))
	result := &Result{}
	hunks, err := t.blame(ctx, query{file: file, spans: spans}, len(lines))
	switch {
	case git.LacksObject(err):
		return t.latest(ctx, file), nil
	case git.Exited(err, 128) && !isTracked(ctx, repo, file):
		return &Result{Uncommitted: len(lines)}, nil
	case err != nil:
		return nil, err
	}
	hunks = slices.DeleteFunc(hunks, func(h hunk) bool {
		uncommitted := strings.Trim(h.commit, "0") == ""
		if uncommitted {
			result.Uncommitted += h.size()
		}
		return uncommitted
	})
	worded := slices.DeleteFunc(slices.Clone(hunks), func(h hunk) bool { return !hasWords(lines, h) })
	if len(worded) > 0 {
		hunks = worded
	}
	if err := t.follow(ctx, hunks); err != nil {
		return nil, err
	}
	t.rank(result)
	return result, nil
}

func isTracked(ctx context.Context, repo *git.Repo, file string) bool {
	_, err := git.Run(ctx, repo.Top, "rev-parse", "--quiet", "--verify", "HEAD:"+file)
	return !git.Exited(err, 1)
}

// hasWords is false of blank lines and closing brackets, which git credits to whichever commit had some.
func hasWords(lines [][]byte, h hunk) bool {
	from := min(h.line-1, len(lines))
	return slices.ContainsFunc(lines[from:min(from+h.size(), len(lines))], func(line []byte) bool {
		return len(bytes.Trim(line, " \t\r(){}[];,")) > 0
	})
}

// readIDs reads a file with a commit's id on each line, and comments after "#".
func readIDs(dir, name string) map[string]bool {
	const maxSize = 4 << 20
	data, _ := safefile.At(dir).ReadSmall(name, maxSize) // Most repositories have neither file.
	ids := map[string]bool{}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		id, _, _ := strings.Cut(line, "#")
		ids[strings.ToLower(strings.TrimSpace(id))] = true
	}
	return ids
}

func (t *tracer) git(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	// An older git would fetch what a partial clone lacks, whatever its environment says.
	return git.Pipe(ctx, t.top, input, append([]string{"-c", "protocol.allow=never"}, args...)...)
}

// latest stands in for a blame where the old versions are absent. A clone without trees gives not even this.
func (t *tracer) latest(ctx context.Context, file string) *Result {
	_ = t.readMessages(ctx, nil, "--no-merges", "-n", "10", "--", file)
	result := &Result{Partial: true, Commits: slices.Collect(maps.Values(t.commits))}
	slices.SortFunc(result.Commits, newestFirst)
	return result
}

func newestFirst(a, b *Commit) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) }

// follow credits the hunks' commits, and then looks behind the mechanical ones, and behind others if there are few.
func (t *tracer) follow(ctx context.Context, hunks []hunk) error {
	if err := t.describe(ctx, hunks); err != nil {
		return err
	}
	leads := t.credit(hunks, 1)
	for range maxRounds {
		var chosen []lead
		chosen, leads = t.choose(leads)
		found := make([][]hunk, len(chosen))
		var looks parallel.Group
		for i, l := range chosen {
			looks.Go(func() error {
				found[i], _ = t.blame(ctx, l.query, 0) // Where git cannot look behind a commit, the commit stands.
				return ctx.Err()
			})
		}
		if err := looks.Wait(); err != nil {
			return err
		}
		if err := t.describe(ctx, slices.Concat(found...)); err != nil {
			return err
		}
		for i, l := range chosen {
			leads = append(leads, t.passOn(l, found[i])...)
		}
	}
	return nil
}

// credit gives each hunk's lines to its commit, and returns them as leads.
func (t *tracer) credit(hunks []hunk, weight float64) (leads []lead) {
	for _, h := range hunks {
		c := t.commits[h.commit]
		c.weight += weight * float64(h.size())
		if weight == 1 {
			c.Lines += h.size()
		}
		at := slices.IndexFunc(leads, func(l lead) bool { return l.commit == h.commit && l.file == h.file })
		if at < 0 {
			at = len(leads)
			leads = append(leads, lead{query: query{commit: h.commit, file: h.file}, weight: weight})
		}
		leads[at].spans = append(leads[at].spans, h.span)
		leads[at].lines += h.size()
	}
	return leads
}

// passOn credits the commits that were found behind a lead. A mechanical commit loses those lines to them.
func (t *tracer) passOn(l lead, found []hunk) []lead {
	earlier := slices.DeleteFunc(found, func(h hunk) bool { return h.commit == l.commit })
	c := t.commits[l.commit]
	if !c.mechanical() {
		return t.credit(earlier, l.weight*earlierWeight)
	}
	for _, h := range earlier {
		c.weight -= l.weight * float64(h.size()) * (1 - mechanicalWeight)
		if l.weight == 1 {
			c.Lines -= h.size()
		}
	}
	return t.credit(earlier, l.weight)
}

// choose takes the leads that are worth a blame: those that hold a real share of the lines.
func (t *tracer) choose(leads []lead) (chosen, rest []lead) {
	const minShare = 0.1
	telling := 0
	total := 0.0
	for _, c := range t.commits {
		total += c.weight
		if !c.mechanical() {
			telling++
		}
	}
	worth := func(l lead) float64 {
		share := l.weight * float64(l.lines) / total
		switch {
		case t.shallow[l.commit]:
			return 0
		case t.commits[l.commit].mechanical() && (share >= minShare || telling < enough):
			return 1 + share
		case telling < enough:
			return share
		}
		return 0
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(worth(b), worth(a)) })
	n := 0
	for n < min(len(leads), maxLooks) && worth(leads[n]) > 0 {
		n++
	}
	return slices.Clone(leads[:n]), leads[n:]
}

// score says how much a commit tells: by its share of the lines, and by whether its message gives a reason.
func (c *Commit) score() float64 {
	score := math.Sqrt(max(c.weight, 0))
	if strings.Contains(c.Message, "\n") || strings.Contains(c.Message, "#") {
		score *= 1.2
	}
	if c.mechanical() {
		return score / 2
	}
	if fixSubject().MatchString(c.subject()) {
		score *= 1.5
	}
	return score
}

func (t *tracer) rank(result *Result) {
	for _, c := range t.commits {
		switch {
		case t.shallow[c.ID]: // It seems to have written all that is older.
			result.ShallowEnd = c
		case !c.cosmetic:
			result.Commits = append(result.Commits, c)
		}
	}
	slices.SortFunc(result.Commits, func(a, b *Commit) int {
		return cmp.Or(cmp.Compare(b.score(), a.score()), newestFirst(a, b))
	})
}
