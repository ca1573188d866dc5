package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/internal/analysis/memory/md"
)

// Assessment is one entry of quality-metrics.md. A score that was not given is "".
type Assessment struct {
	Date              string `json:"date"`
	Agent             string `json:"agent"`
	Story             string `json:"story"`
	AuditScore        string `json:"audit_score"`
	PatternCompliance string `json:"pattern_compliance"`
	DebtScore         string `json:"debt_score"`
	Overall           string `json:"overall"`
	Details           string `json:"details"`

	time     time.Time
	sections []*md.Section
}

// Score is the one metric that stands for the assessment.
func (a Assessment) Score() string { return cmp.Or(a.Overall, a.AuditScore) }

const assessmentTitle = "Quality Assessment"

var (
	storyField   = field{label: "Story", empty: Unknown}
	auditField   = field{"Reality Audit Score", "N/A", []string{"audit score"}}
	patternField = field{label: "Pattern Compliance", empty: "N/A"}
	debtField    = field{"Technical Debt Score", "N/A", []string{"technical debt", "debt score"}}
	overallField = field{"Overall Quality", "N/A", []string{"overall"}}
	detailsField = field{label: "Details", empty: "No additional details provided"}
)

func isAssessment(s *md.Section) bool {
	v := values{fields: s.Fields()}
	return s.Level > 0 && (strings.HasPrefix(md.Name(s.Title)+" ", "quality assessment ") ||
		v.line(overallField) != "" || v.line(auditField) != "")
}

// AddAssessment appends an assessment.
func AddAssessment(doc *md.Doc, a Assessment) {
	doc.Add(2, assessmentTitle+" - "+a.Date,
		agentField.text(a.Agent)+storyField.text(a.Story)+auditField.text(a.AuditScore)+
			patternField.text(a.PatternCompliance)+debtField.text(a.DebtScore)+overallField.text(a.Overall)+
			"\n"+detailsField.text("\n"+detailsField.stored(a.Details))+"\n---\n")
}

// ReadAssessments returns the assessments oldest first, whatever their order in the file.
func ReadAssessments(doc *md.Doc) []Assessment {
	all := []Assessment{}
	var last time.Time
	for i, s := range doc.Sections {
		if !isAssessment(s) {
			continue
		}
		group := doc.Group(i, isAssessment)
		v := valuesOf(group)
		date := md.Printable(s.Title)
		if len(date) >= len(assessmentTitle) && strings.EqualFold(date[:len(assessmentTitle)], assessmentTitle) {
			date = strings.Trim(date[len(assessmentTitle):], " -–—:()")
		}
		date = cmp.Or(v.line(dateField), date)
		if t, ok := ParseTime(date); ok {
			last = t
		}
		all = append(all, Assessment{date, cmp.Or(v.line(agentField), Unknown), v.line(storyField), v.line(auditField),
			v.line(patternField),
			v.line(debtField), v.line(overallField), v.text(detailsField), last, group})
	}
	slices.SortStableFunc(all, func(a, b Assessment) int { return a.time.Compare(b.time) })
	return all
}

// Trend compares the latest assessment with the last one before it on the same scale. It returns
// "improving", "stable", "declining", or "unknown" when no two can be compared.
func Trend(history []Assessment) string {
	for i := len(history) - 2; i >= 0; i-- {
		latest := history[len(history)-1]
		for _, pair := range [][2]string{{history[i].Overall, latest.Overall},
			{history[i].AuditScore, latest.AuditScore}} {
			before, scale := measure(pair[0])
			if after, same := measure(pair[1]); scale != "" && scale == same {
				return [...]string{"declining", "stable", "improving"}[cmp.Compare(after, before)+1]
			}
		}
	}
	return "unknown"
}

// measure reads a score such as 92, 92%, 9.2/10, B+ or "good", and names its scale.
func measure(score string) (value float64, scale string) {
	word, _, _ := strings.Cut(strings.ReplaceAll(strings.Trim(score, "*_ "), " / ", "/"), " ")
	over, under, fraction := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(word, "%"), ",", "."), "/")
	if value, err := strconv.ParseFloat(over, 64); err == nil {
		if whole, _ := strconv.ParseFloat(under, 64); fraction && whole > 0 {
			value = 100 * value / whole
		}
		return value, "number"
	}
	for _, ranks := range []string{"f e d- d d+ c- c c+ b- b b+ a- a a+", "poor fair good excellent", "low medium high",
		"fail concerns pass"} {
		if rank := slices.Index(strings.Fields(ranks), strings.ToLower(word)); rank >= 0 {
			return float64(rank), ranks
		}
	}
	return 0, ""
}
