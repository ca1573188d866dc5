package rank

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"cairn/internal/source/files"
)

// supportingCount is how many tests and docs vote for the code that they are about.
const supportingCount = 12

// supportingFile is a test or doc that matches well. They use the words of those who report bugs.
type supportingFile struct {
	fileID int
	vote   float32
}

func (s *search) findSupporting() {
	for fileID := range s.firstPass {
		r := &s.firstPass[fileID]
		if strength := r.text + 0.3*r.names + 0.3*r.path; strength > 0.3 {
			if role := roleOf(&s.files[fileID]); role == testRole || role == docRole {
				s.supporting = append(s.supporting, supportingFile{fileID, strength})
			}
		}
	}
	slices.SortStableFunc(s.supporting, func(a, b supportingFile) int { return cmp.Compare(b.vote, a.vote) })
	s.supporting = s.supporting[:min(len(s.supporting), supportingCount)]
	for i := len(s.supporting) - 1; i >= 0; i-- {
		share := s.supporting[i].vote / s.supporting[0].vote
		s.supporting[i].vote = share * share * share
	}
}

// setTested credits the files that the voting tests import or are named after.
func (s *search) setTested() error {
	byPath := s.byPath()
	named := map[string]float32{}
	for _, v := range s.supporting {
		test := &s.files[v.fileID]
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
		c.Signals[NamedLikeTest] = named[subjectOf(c.File.Path)] * flag(roleOf(c.File) != testRole)
	}
	return nil
}
