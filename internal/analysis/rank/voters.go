package rank

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"cairn/internal/source/files"
)

// voterCount is how many tests and docs vote for the code that they are about.
const voterCount = 12

// voter is a test or doc that matches well. They use the words of those who report faults.
type voter struct {
	place int
	vote  float32
}

func (s *search) findVoters() {
	for place := range s.rough {
		r := &s.rough[place]
		if strength := r.text + 0.3*r.names + 0.3*r.path; strength > 0.3 {
			if role := roleOf(&s.files[place]); role == testRole || role == docRole {
				s.voters = append(s.voters, voter{place, strength})
			}
		}
	}
	slices.SortStableFunc(s.voters, func(a, b voter) int { return cmp.Compare(b.vote, a.vote) })
	s.voters = s.voters[:min(len(s.voters), voterCount)]
	for i := len(s.voters) - 1; i >= 0; i-- {
		share := s.voters[i].vote / s.voters[0].vote
		s.voters[i].vote = share * share * share
	}
}

// setTested credits the files that the voting tests import or are named after.
func (s *search) setTested() error {
	byPath := s.byPath()
	named := map[string]float32{}
	for _, v := range s.voters {
		test := &s.files[v.place]
		if roleOf(test) != testRole {
			continue
		}
		edges, err := s.Index.EdgesFrom(test.Path)
		if err != nil {
			return err
		}
		for _, edge := range edges {
			if c := byPath[edge.To]; c != nil {
				c.Signals[UsedByTests] += v.vote / float32(math.Sqrt(float64(len(edges))))
			}
		}
		subject := strings.ToLower(files.TestSubject(path.Base(test.Path)))
		named[subject] = max(named[subject], v.vote)
	}
	for _, c := range s.candidates {
		c.Signals[NamesakeOfTest] = named[subjectOf(c.File.Path)] * flag(roleOf(c.File) != testRole)
	}
	return nil
}
