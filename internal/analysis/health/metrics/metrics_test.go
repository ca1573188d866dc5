package metrics

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cairn/internal/base/safefile"
)

func TestLegacyForms(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	h, err := ParseHistory("h", read("history-array.json"))
	if err != nil {
		t.Fatal(err)
	}
	h.Adopt(read("current-legacy.json"))
	h.Adopt(read("current-compressed.json"))
	if h, err = ParseHistory("h", h.Encode()); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range h.Snapshots {
		got = append(got, fmt.Sprintf("%.0f %s %t",
			*s.Metrics.TestCoverage, s.Metrics.CompileTime, s.Metrics.Complexity.Cyclomatic > 0))
	}
	if want := "40 36.9s true, 41 223ms false, 61 53s true"; strings.Join(got, ", ") != want ||
		*h.Trends.Coverage != "Improving(19.4)" {
		t.Errorf("got %v and %s, want %s", got, *h.Trends.Coverage, want)
	}
}

const conflicted = `{
<<<<<<< ours
"trends": {},
=======
"trends": {"coverage_trend":{"Improving":1}},
>>>>>>> theirs
"format": "cairn-metrics-history",
"baselines": {"x":1},
"snapshots":
[
<<<<<<< ours
 {"metrics":{"test_coverage":9,"later":1},"timestamp":"2025-01-02T00:00:00Z"}
=======
 {"metrics":{"test_coverage":5},"timestamp":"2025-01-01T00:00:00Z"}
>>>>>>> theirs
]
}
`

func TestConflictsMergeByUnion(t *testing.T) {
	h, err := ParseHistory("h", []byte(conflicted))
	if err != nil {
		t.Fatal(err)
	}
	if text := string(h.Encode()); len(h.Snapshots) != 2 || !strings.Contains(text, "Improving(4.0)") ||
		!strings.Contains(text, `"later":1`) || !strings.Contains(text, "baselines") {
		t.Errorf("something was lost:\n%s", text)
	}
	if _, err := ParseHistory("h", []byte(strings.Replace(conflicted, `"later":1}`, "", 1))); err == nil ||
		!strings.HasPrefix(err.Error(), "h:12:") {
		t.Errorf("a damaged entry gave %v", err)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	store := Store{Root: safefile.At(t.TempDir()), Dir: "metrics"}
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			m := Metrics{TotalLines: &i, Unavailable: map[string]string{}}
			if _, _, err := store.Record(t.Context(), m, "", func(Metrics, Trends) string { return "" }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if h, err := store.History(); err != nil || len(h.Snapshots) != 8 {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestScoresAndTrends(t *testing.T) {
	full := Metrics{
		TestCoverage: new(50.0), LintWarnings: new(10), DocCoverage: new(80.0), TypeCoverage: new(100.0),
		Complexity: Complexity{Functions: 2, Cyclomatic: 6},
	}
	if full.Score(); *full.DebtScore != 30 || *full.Overall != 72 {
		t.Errorf("debt %v and overall %v, want 30 and 72", *full.DebtScore, *full.Overall)
	}
	static := full
	static.TestCoverage, static.LintWarnings = nil, nil
	if trends := Compare(static, full); *trends.Quality != "Stable" || trends.Coverage != nil {
		t.Errorf("running the tools for the first time made a trend: %s", *trends.Quality)
	}
}

func FuzzParseHistory(f *testing.F) {
	f.Add([]byte(conflicted))
	f.Add([]byte(`[{"compile_time":{"secs":1},"cyclomatic_complexity":{"a::b":7}}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if h, err := ParseHistory("h", data); err == nil {
			if again, err := ParseHistory("h", h.Encode()); err != nil || len(again.Snapshots) != len(h.Snapshots) {
				t.Errorf("what was written does not read back: %v", err)
			}
		}
	})
}
