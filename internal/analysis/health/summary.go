package health

// Summary counts what an analysis found.
type Summary struct {
	Files     int `json:"files"`
	Lines     int `json:"lines"`
	Functions int `json:"functions"`
	// Complex counts the functions past a limit.
	Complex    int `json:"complex_functions"`
	Duplicates int `json:"duplicates"`
	Hotspots   int `json:"hotspots"`
	Markers    int `json:"markers"`
	Cycles     int `json:"cycles"`
	Violations int `json:"violations"`
	Misnamed   int `json:"naming_violations"`
	Debts      int `json:"debt_items"`
	// Coverage is a percentage, or nil without a report.
	Coverage *float64 `json:"coverage"`
	// Stale counts the files that changed after their report.
	Stale  int `json:"stale_coverage_files"`
	Unused int `json:"unused"`
	// Gaps counts the files with too few tests.
	Gaps int `json:"untested_files"`
	// Unjudged counts those that are in no report, and that the graph cannot follow tests to.
	Unjudged int `json:"unjudged_files"`
}

// Summarize counts.
func (p *Project) Summarize(violations []Violation, debts []Debt) Summary {
	s := Summary{
		Files: len(p.Files), Duplicates: len(p.Duplicates), Cycles: len(p.Cycles), Violations: len(violations),
		Debts: len(debts), Coverage: p.Percent(), Stale: p.StaleFiles(), Unused: len(p.Unused),
	}
	for _, file := range p.Files {
		s.Lines += file.Facts.CodeLines
		s.Functions += len(file.Facts.Functions)
		s.Markers += len(file.Facts.Markers)
		if file.IsGap() {
			s.Gaps++
		}
		if file.Percent() == nil && file.Unjudged && !file.Reached {
			s.Unjudged++
		}
		if p.churn.isHotspot(file.Path, file.Facts, p.Settings.Health) {
			s.Hotspots++
		}
		for _, m := range file.Facts.Functions {
			if TooComplex(m, p.Settings.Health) {
				s.Complex++
			}
		}
	}
	for _, names := range p.Misnamed(p.Habits()) {
		s.Misnamed += len(names)
	}
	return s
}
