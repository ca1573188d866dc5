package origin

import (
	"slices"
	"testing"
)

const blamed = "abc 10 3 4\nauthor A\nprevious def \"old\\tname\"\nfilename a b.go\n"

func TestHunksAreReadAndClipped(t *testing.T) {
	want := []hunk{{commit: "abc", file: "a b.go", span: Span{12, 13}, line: 5, previous: "def:old\tname"}}
	if got := clip(parseBlame(blamed), []Span{{5, 9}, {20, 21}}); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzBlame(f *testing.F) {
	f.Add(blamed)
	f.Fuzz(func(t *testing.T, out string) {
		for _, h := range clip(parseBlame(out), []Span{{2, 5}}) {
			if h.line < 2 || h.line > 5 {
				t.Errorf("%v is outside the span", h)
			}
		}
	})
}
