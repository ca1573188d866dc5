package rank

import (
	"slices"
	"strings"
	"testing"
)

func TestModelWasTrainedOnTheseSignals(t *testing.T) {
	if !slices.Equal(models().Files.Inputs, SignalNames[:]) || !slices.Equal(models().Symbols.Inputs, SymbolSignalNames[:]) {
		t.Error("the signals changed; run go run ./bench train")
	}
}

func TestEverySignalOfFitHasAReason(t *testing.T) {
	for signal := range Size { // Those from Size on say what sort of file or task it is.
		if signal != HasHistory && !slices.ContainsFunc(reasons(), func(r reason) bool { return slices.Contains(r.signals, signal) }) {
			t.Errorf("%s is never shown in why", SignalNames[signal])
		}
	}
}

func TestNoiseIsDropped(t *testing.T) {
	text := "\nUpload fails\n<!-- Please fill in -->\n### Steps to reproduce\nSee https://example.com/a/b/uploader now\nnumpy: 1.24.2\nPython version 3.11\n"
	if got := strings.Join(strings.Fields(withoutNoise(text)), " "); got != "Upload fails See uploader now" {
		t.Errorf("got %q", got)
	}
}

func TestFramesOfStackTraces(t *testing.T) {
	for text, want := range map[string]reference{
		`  File "/srv/shop/cart.py", line 12, in total`: {line: 12, function: "total", frame: true, callerFirst: true},
		"    at total (src/cart.ts:12:5)":               {line: 12, frame: true},
		"\t/home/me/shop/cart.go:12 +0x1d":              {line: 12, frame: true},
		"https://example.com/blob/main/cart.rs#L12":     {line: 12},
	} {
		refs := analyze(text).references()
		if len(refs) != 1 || !slices.Contains(refs[0].segments, "cart") || refs[0].line != want.line || refs[0].function != want.function ||
			refs[0].frame != want.frame || refs[0].callerFirst != want.callerFirst {
			t.Errorf("%q gave %+v", text, refs)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add("Fix `a.b()` \"x y z\"\nFile \"a/b.py\", line 3, in f\nValueError: no such thing <!-- x")
	f.Fuzz(func(t *testing.T, text string) {
		task := analyze(text)
		if len(task.terms) > mostTerms || len(task.phrases()) > mostPhrases || len(task.references()) > mostReferences {
			t.Error("a bound was passed")
		}
	})
}
