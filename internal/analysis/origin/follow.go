package origin

import (
	"cmp"
	"context"
	"slices"

	"cairn/internal/base/parallel"
)

const (
	// maxRounds and maxLooks bound how deep the search goes, and behind how many commits one round looks.
	maxRounds = 3
	maxLooks  = 2
	// enough is how many commits with a reason of their own end the search for earlier versions.
	enough = 3
	// A commit with largeShare of the lines is looked behind, since it may have moved them. For a mechanical one
	// minShare is enough, but for a whole file, where each look takes as long as the first blame.
	minShare   = 0.1
	largeShare = 0.3
	// What a line counts: in an earlier version, for a commit that moved it, and for a mechanical change.
	earlierWeight    = 0.4
	movedWeight      = 0.25
	mechanicalWeight = 0.05
)

// lead is some lines of one commit, behind which the search may look.
type lead struct {
	query
	// weight is what each of the lines counts: 1 while they stand as that commit left them.
	weight float64
	lines  int
}

// behind is who had a lead's lines before: those that it moved, and those that it rewrote.
type behind struct{ moved, rewritten []hunk }

// follow credits the hunks' commits, and then looks behind the mechanical ones, and behind others if there are few.
func (t *tracer) follow(ctx context.Context, hunks []hunk) error {
	if err := t.describe(ctx, hunks); err != nil {
		return err
	}
	for _, h := range hunks {
		t.commits[h.commit].touched += h.size()
	}
	leads := t.credit(hunks, 1)
	for range maxRounds {
		few := t.telling() < enough
		var chosen []lead
		chosen, leads = t.choose(leads, few)
		found := make([]behind, len(chosen))
		var looks parallel.Group
		for i, l := range chosen {
			looks.Go(func() error {
				found[i] = t.lookBehind(ctx, l.query, few || t.commits[l.commit].mechanical())
				return ctx.Err()
			})
		}
		if err := looks.Wait(); err != nil {
			return err
		}
		var all []hunk
		for _, b := range found {
			all = slices.Concat(all, b.moved, b.rewritten)
		}
		if err := t.describe(ctx, all); err != nil {
			return err
		}
		for i, l := range chosen {
			leads = append(leads, t.passOn(l, found[i])...)
		}
	}
	return nil
}

// lookBehind finds nothing where git fails, so that the commit stands.
func (t *tracer) lookBehind(ctx context.Context, q query, rewrittenToo bool) (b behind) {
	moved, written := t.splitMoved(ctx, q)
	for _, source := range moved[:min(len(moved), maxLooks)] {
		hunks, _ := t.blame(ctx, source)
		b.moved = append(b.moved, hunks...)
	}
	if rewrittenToo && len(written) > 0 {
		hunks, _ := t.blame(ctx, query{q.commit, q.file, written}, "--ignore-rev", q.commit)
		b.rewritten = slices.DeleteFunc(hunks, func(h hunk) bool { return h.commit == q.commit })
	}
	return b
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

// passOn credits the commits that were found behind a lead. It loses to them the lines that it moved, and if it is
// mechanical all.
func (t *tracer) passOn(l lead, b behind) []lead {
	c := t.commits[l.commit]
	kept := movedWeight
	if c.mechanical() {
		kept = mechanicalWeight
		c.cosmetic = c.cosmetic || len(b.rewritten) == 0 && lineCount(b.moved) >= c.touched && c.touched > 0
		b = behind{moved: slices.Concat(b.moved, b.rewritten)}
	}
	lost := min(lineCount(b.moved), l.lines)
	c.weight -= l.weight * float64(lost) * (1 - kept)
	if l.weight == 1 {
		c.Lines -= lost
	}
	return append(t.credit(b.moved, l.weight), t.credit(b.rewritten, l.weight*earlierWeight)...)
}

func lineCount(hunks []hunk) (n int) {
	for _, h := range hunks {
		n += h.size()
	}
	return n
}

// telling counts the commits that have a reason of their own.
func (t *tracer) telling() (n int) {
	for _, c := range t.commits {
		if !c.mechanical() {
			n++
		}
	}
	return n
}

// choose takes the leads that are worth a look: those that hold a real share of the lines, or any if few tell.
func (t *tracer) choose(leads []lead, few bool) (chosen, rest []lead) {
	total := 0.0
	for _, c := range t.commits {
		total += c.weight
	}
	worth := func(l lead) float64 {
		share := l.weight * float64(l.lines) / total
		switch {
		case t.shallow[l.commit]:
			return 0
		case t.commits[l.commit].mechanical() && (share >= minShare && t.ofLines || share >= largeShare || few):
			return 1 + share
		case few || share >= largeShare:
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
