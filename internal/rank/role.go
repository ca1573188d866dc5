package rank

import (
	"cmp"
	"path"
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

// bestTestsAndDocs returns the tests and docs that match best, by path, with a vote for each.
func (s *search) bestTestsAndDocs(n int) map[string]float32 {
	var places []int
	strength := func(place int) float32 { r := &s.rough[place]; return r.text + 0.3*r.names + 0.3*r.path }
	for place := range s.rough {
		if role := roleOf(&s.files[place]); (role == testRole || role == docRole) && strength(place) > 0.3 {
			places = append(places, place)
		}
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(strength(b), strength(a)), a-b) })
	votes := map[string]float32{}
	for _, place := range places[:min(n, len(places))] {
		share := strength(place) / strength(places[0])
		votes[s.files[place].Path] = share * share * share
	}
	return votes
}

func (s *search) setRoles() {
	subjects := map[string]float32{}
	for file, vote := range s.bestTestsAndDocs(2 * companionFiles) {
		subject := scan.TestSubject(path.Base(file))
		subjects[subject] = max(subjects[subject], vote)
	}
	wanted := s.rolesWanted()
	for _, c := range s.candidates {
		v, role := &c.Signals, roleOf(c.File)
		own, _ := ownName(c.File.Path)
		v[MatchingTest] = subjects[own] * flag(role == sourceRole)
		v[Size], v[IsIndex] = log1p(float32(c.File.Lines))/8, flag(isIndexName(stemOf(c.File.Path)))
		v[IsTest], v[IsDoc], v[IsConfig] = flag(role == testRole), flag(role == docRole), flag(role == configRole || role == otherRole)
		v[IsExample], v[IsForeign], v[IsUnparsed] = flag(role == exampleRole), flag(role == foreignRole), flag(!c.File.Parsed)
		v[RoleWanted], v[TaskLength] = flag(wanted[role]), log1p(float32(len(s.terms)))/5
	}
}
