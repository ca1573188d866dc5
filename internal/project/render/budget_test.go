package render

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/internal/base/testenv"
	"cairn/internal/project/tokens"
)

func TestDraftKeepsByPriorityAndShowsInOrder(t *testing.T) {
	var d Draft
	var kept []string
	d.Add(Line{Text: "second", Priority: 2, Keep: AppendTo(&kept, "second")})
	heading := d.Heading(nil, "heading")
	d.Add(Line{Text: strings.Repeat("long ", 50), Priority: 3, Under: heading, Kind: "notes"})
	d.Add(Line{Text: "short", Priority: 4, Under: heading, Kind: "notes"})
	d.Add(Line{Text: "first", Priority: 1, Keep: AppendTo(&kept, "first")})

	text, omitted := d.Fit(30, nil)
	// The short note would fit, but a list has no holes, and a heading never stands alone.
	if !strings.HasPrefix(text, "second\nfirst\n\nLeft out: 2 notes.") || omitted["notes"] != 2 {
		t.Errorf("got %q, %v", text, omitted)
	}
	if strings.Join(kept, " ") != "second first" {
		t.Errorf("the JSON form got %v", kept)
	}
}

func TestFitNeverPassesItsBudgetAndCountsTheRest(t *testing.T) {
	testenv.Property()
	rapid.Check(t, func(t *rapid.T) {
		var d Draft
		kept := 0
		texts := rapid.SliceOfN(rapid.StringN(0, 60, -1), 0, 30).Draw(t, "texts")
		for _, text := range texts {
			priority := rapid.Float64Range(0, 5).Draw(t, "priority")
			d.Add(Line{Text: text, Priority: priority, Kind: "items", Keep: func() { kept++ }})
		}
		budget := rapid.IntRange(1, 400).Draw(t, "budget")
		text, omitted := d.Fit(budget, nil)
		if tokens.Estimate(text) > budget || kept+omitted["items"] != len(texts) {
			t.Fatalf("%d of %d kept, %v left out, in %d tokens", kept, len(texts), omitted, tokens.Estimate(text))
		}
	})
}

func TestClipKeepsTheFirstLinesAndCountsTheRest(t *testing.T) {
	text := strings.Repeat("one line of text\n", 100)
	if Clip(text, 0) != text || Clip(text, 5000) != text {
		t.Error("a text that fits was changed")
	}
	clipped := Clip(text, 100)
	left := 100 - strings.Count(clipped, "one line")
	if tokens.Estimate(clipped) > 100 || left == 100 || !strings.Contains(clipped, fmt.Sprintf("%d lines", left)) {
		t.Errorf("got %q", clipped)
	}
}
