package document

import (
	"strings"
	"testing"

	"cairn/internal/analysis/memory/md"
)

func TestParseTime(t *testing.T) {
	for want, texts := range map[string][]string{
		"2025-01-31T00:00:00.000Z": {
			"2025-01-31", "2025/1/31", "31.1.2025", "31/01/2025", "1/31/2025", "Jan 31, 2025",
			"Friday, 31st of January 2025", "2025-01-31 (revised)",
		},
		"2025-01-31T17:21:00.000Z": {
			"1/31/2025, 5:21 PM", "2025-01-31 17:21", "2025-01-31T17:21:00", "2025-01-31T18:21:00+01:00",
			"2025-01-31 17:21:00 UTC",
		},
	} {
		for _, text := range texts {
			if got, ok := ParseTime(text); !ok || Timestamp(got) != want {
				t.Errorf("%q is %v", text, got)
			}
		}
	}
	if got, ok := ParseTime("last week"); ok {
		t.Errorf("words were read as %v", got)
	}
}

func TestTrend(t *testing.T) {
	for scores, want := range map[string]string{"70/100 9/10": "improving", "A B+": "declining", "80% 80": "stable",
		"A 90": "unknown", "B 10 A": "improving", "A": "unknown"} {
		var history []Assessment
		for score := range strings.FieldsSeq(scores) {
			history = append(history, Assessment{Overall: score})
		}
		if got := Trend(history); got != want {
			t.Errorf("%s: %s", scores, got)
		}
	}
}

func TestCompactionMovesAnEntryWithItsSubsections(t *testing.T) {
	const old = "## Decision 1: Old\n**Status:** deprecated\n### Notes\n- Part of it\n"
	doc := md.Parse([]byte("# Log\n\n" + old))
	taken := Compact(Decisions, doc, 0)
	if got := string(doc.Bytes()); got != "# Log\n\n" {
		t.Errorf("left %q", got)
	}
	Restore(doc, taken.Doc, "")
	if got := string(doc.Bytes()); strings.ReplaceAll(got, "\n\n#", "\n#") != "# Log\n"+old {
		t.Errorf("restored %q", got)
	}
}
