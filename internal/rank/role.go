package rank

import (
	"cmp"
	"slices"

	"cairn/internal/index"
	"cairn/internal/scan"
)

// role is a file's part in a task.
type role int

const (
	sourceRole role = iota
	testRole
	docRole
	configRole
	exampleRole
	foreignRole
	otherRole
	roleCount
)

func roleOf(file *index.File) role {
	switch {
	case file.Traits.Foreign():
		return foreignRole
	case file.Category == scan.Test:
		return testRole
	case file.Category == scan.Doc:
		return docRole
	case file.Traits&scan.Example != 0:
		return exampleRole
	case file.Category == scan.Source:
		return sourceRole
	case file.Category == scan.Config:
		return configRole
	}
	return otherRole
}

// rolesWanted reads from the title whether the task is about something else than the source.
func (t *task) rolesWanted() (wanted [roleCount]bool) {
	wanted[testRole] = t.titleHas("test", "flaky", "flake", "deflake", "fixture", "e2e")
	wanted[docRole] = t.titleHas("doc", "documentation", "readme", "changelog", "guide", "tutorial", "faq")
	wanted[configRole] = t.titleHas("ci", "workflow", "dockerfile", "makefile", "bump", "dependency", "manifest", "yaml", "toml")
	wanted[exampleRole] = t.titleHas("example", "demo", "benchmark")
	wanted[foreignRole] = t.titleHas("vendor", "regenerate")
	return wanted
}

// voterCount is how many tests and docs vote for the code that they are about.
const voterCount = 12

type voter struct {
	file *index.File
	vote float32
}

func (s *search) findVoters() {
	for place := range s.rough {
		r := &s.rough[place]
		if strength := r.text + 0.3*r.names + 0.3*r.path; strength > 0.3 {
			if role := roleOf(&s.files[place]); role == testRole || role == docRole {
				s.voters = append(s.voters, voter{&s.files[place], strength})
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

func (s *search) setRoles() {
	var titleTerms float32
	for i := range s.terms {
		titleTerms += flag(s.terms[i].title)
	}
	wanted := s.rolesWanted()
	for _, c := range s.candidates {
		v, role := &c.Signals, roleOf(c.File)
		v[Size], v[IsIndex] = log1p(float32(c.File.Lines))/8, flag(isIndexName(stemOf(c.File.Path)))
		v[IsTest], v[IsDoc], v[IsConfig] = flag(role == testRole), flag(role == docRole), flag(role == configRole || role == otherRole)
		v[IsExample], v[IsForeign], v[IsUnparsed] = flag(role == exampleRole), flag(role == foreignRole), flag(!c.File.Parsed)
		v[TitleLength] = log1p(titleTerms) / 3
		v[RoleWanted], v[TaskLength] = flag(wanted[role]), log1p(float32(len(s.terms)))/5
	}
}
