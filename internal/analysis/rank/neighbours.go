package rank

import (
	"cmp"
	"math"
	"slices"

	"cairn/internal/source/lang/facts"
)

// A report names the code that its author called; the fault is often one step behind it. So the
// leaders, the few source files that match best so far, lend weight to their neighbours.
const (
	leaderCount = 4
	// leaderSharpness is how much a better match outweighs a worse one.
	leaderSharpness = 3
	// leadingSymbols is how many of a leader's symbols have their calls followed.
	leadingSymbols = 3
)

type leader struct {
	*Candidate
	weight float32
}

func (s *search) leaders() (leaders []leader) {
	for _, c := range s.candidates {
		if v := &c.Signals; roleOf(c.File) == sourceRole {
			blend := v[Text] + v[Chunk] + 0.3*(v[Names]+v[Path]+v[Mention]+v[LastFrame]+v[DefinesTitle]+v[CommitWords]) + 0.2*v[SimilarCommits]
			leaders = append(leaders, leader{c, float32(math.Exp(leaderSharpness * float64(blend)))})
		}
	}
	slices.SortStableFunc(leaders, func(a, b leader) int { return cmp.Compare(b.weight, a.weight) })
	leaders = leaders[:min(len(leaders), leaderCount)]
	var sum float32
	for _, l := range leaders {
		sum += l.weight
	}
	for i := range leaders {
		leaders[i].weight /= sum
	}
	return leaders
}

func (s *search) setNeighbours() error {
	byPath := s.byPath()
	leaders := s.leaders()
	for _, l := range leaders {
		edges, err := s.Index.EdgesFrom(l.File.Path)
		if err != nil {
			return err
		}
		for _, edge := range edges {
			if c := byPath[edge.To]; c != nil {
				c.Signals[UsedByLeader] += l.weight
			}
		}
		if err := s.followCalls(l); err != nil {
			return err
		}
		l.Signals[Leader] = l.weight
	}
	s.setChangesWithLeader(leaders)
	return nil
}

// followCalls credits the files that define the names which a leader's best symbols call. It goes
// by name, since in a dynamic language most receivers have no known type.
func (s *search) followCalls(l leader) error {
	data, err := s.Index.EncodedFacts(l.File)
	if err != nil || data == nil {
		return err
	}
	parsed, err := facts.DecodeSections(data, facts.RefSection)
	if err != nil {
		return err
	}
	chances := models().Symbols.Probabilities(s.symbolSignals(l.Candidate))
	best := BestFirst(chances)
	best = best[:min(len(best), leadingSymbols)]
	called := map[string]float32{}
	for _, ref := range parsed.Refs {
		if _, name := ref.Target.Cut(); ref.Kind != facts.Use && slices.Contains(best, ref.From) {
			called[name] = max(called[name], float32(chances[ref.From]/chances[best[0]]))
		}
	}
	definers := map[string][]*Candidate{}
	for _, c := range s.candidates {
		for i := 0; i < len(c.symbols) && roleOf(c.File) == sourceRole; i++ {
			if _, own := splitName(&c.symbols[i]); called[own] > 0 && !slices.Contains(definers[own], c) {
				definers[own] = append(definers[own], c)
			}
		}
	}
	for name, among := range definers {
		for _, c := range among {
			if c != l.Candidate {
				c.Signals[CalledByLeader] = max(c.Signals[CalledByLeader], l.weight*called[name]/float32(len(among)))
			}
		}
	}
	return nil
}

func (s *search) setChangesWithLeader(leaders []leader) {
	for _, l := range leaders {
		shared, commits := s.sharedCommits(l.Candidate)
		for file, n := range shared {
			if c := s.owners[file]; c != nil && c != l.Candidate {
				c.Signals[ChangesWithLeader] += l.weight * float32(math.Sqrt(float64(n)/float64(commits+3)))
			}
		}
	}
}
