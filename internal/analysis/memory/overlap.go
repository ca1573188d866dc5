package memory

import (
	"slices"

	"cairn/internal/analysis/memory/cite"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
)

// Overlap is two active decisions that cite the same symbol, of which one may have to supersede the other.
type Overlap struct {
	// Symbol is PATH#NAME.
	Symbol string `json:"symbol"`
	// ID and Title are the older or own decision's, and With is the id of the one that has come.
	ID    string `json:"id"`
	Title string `json:"title"`
	With  string `json:"with"`
}

func citesSymbol(c cite.Citation) bool { return c.Symbol != "" }

// overlapsOf finds the other active decisions on a new one's symbols, wherever those have moved.
func (m *Memory) overlapsOf(added document.Decision, all []Decision) (found []Overlap) {
	for _, cited := range added.Citations {
		if !citesSymbol(cited) {
			continue
		}
		for _, d := range all {
			if d.Status != document.Active || d.ID == added.Supersedes ||
				!slices.ContainsFunc(d.Citations, citesSymbol) ||
				!m.checker.Touches(d.Citations, []string{cited.Path}) {
				continue
			}
			if slices.ContainsFunc(m.checked(d).Cites, func(s cite.State) bool { return s.Ref() == cited.Ref }) {
				found = append(found, Overlap{cited.String(), d.ID, d.Title, added.ID})
			}
		}
	}
	return found
}

// MergeOverlaps finds the active decisions of a merged log that cite the same symbol and come from different sides.
func MergeOverlaps(ours, theirs, merged []byte) (found []Overlap) {
	idsOf := func(text []byte) map[string]bool {
		ids := map[string]bool{}
		for _, d := range document.ReadDecisions(md.Parse(text)) {
			ids[d.ID] = true
		}
		return ids
	}
	inOurs, inTheirs := idsOf(ours), idsOf(theirs)
	active := slices.DeleteFunc(document.ReadDecisions(md.Parse(merged)), func(d document.Decision) bool {
		return d.Status != document.Active
	})
	onlyOurs := map[cite.Ref][]document.Decision{}
	for _, d := range active {
		for _, cited := range d.Citations {
			if !inTheirs[d.ID] && citesSymbol(cited) {
				onlyOurs[cited.Ref] = append(onlyOurs[cited.Ref], d)
			}
		}
	}
	for _, d := range slices.DeleteFunc(active, func(d document.Decision) bool { return inOurs[d.ID] }) {
		for _, cited := range d.Citations {
			for _, own := range onlyOurs[cited.Ref] {
				found = append(found, Overlap{cited.String(), own.ID, own.Title, d.ID})
			}
		}
	}
	return found
}
