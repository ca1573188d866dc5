package reports

import (
	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/jsonfile"
)

type debtReport struct {
	Items      []health.Debt           `json:"debt_items"`
	Hotspots   []health.Hotspot        `json:"hotspots"`
	Duplicates map[string][]occurrence `json:"duplication_map"`
	Omitted    map[string]int          `json:"omitted"`
}

type occurrence struct {
	health.Span
	Hash string `json:"content_hash"`
}

// The most items of each kind.
const (
	maxDebts        = 500
	maxDebtsPerType = 100
	maxDuplicates   = 100
	maxPlaces       = 20
	maxHotspots     = 50
)

func buildDebt(p *health.Project, all []health.Debt) debtReport {
	var debts []health.Debt
	perType := map[string]int{}
	for _, debt := range all {
		if perType[debt.Type]++; perType[debt.Type] <= maxDebtsPerType && len(debts) < maxDebts {
			debts = append(debts, debt)
		}
	}
	p.Quote(debts)
	hotspots := p.Hotspots()
	return jsonfile.Fit(debtSize, depth, maxDebts, func(cut *jsonfile.Cut) debtReport {
		cut.Omitted["debt_items"] = len(all) - len(debts)
		r := debtReport{
			jsonfile.First(cut, "debt_items", debts, maxDebts), jsonfile.First(cut, "hotspots", hotspots, maxHotspots),
			map[string][]occurrence{}, cut.Omitted,
		}
		for _, duplicate := range jsonfile.First(cut, "duplication_map", p.Duplicates, maxDuplicates) {
			for _, place := range jsonfile.First(cut, "duplicate_places", duplicate.Places, maxPlaces) {
				r.Duplicates[duplicate.Hash] = append(r.Duplicates[duplicate.Hash], occurrence{place, duplicate.Hash})
			}
		}
		return r
	})
}
