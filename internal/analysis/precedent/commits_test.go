package precedent

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	const log = "\x01abc 17 Add it\n\x00\nA\x00db/1.sql\x00M\x00A\x00\x01def 18 Other\x00"
	if got := parse(strings.Split(log, "\x00")); len(got) != 2 || !slices.Equal(got[0].Added, []string{"db/1.sql"}) {
		f.Fatalf("got %+v", got)
	}
	f.Add(log)
	f.Fuzz(func(t *testing.T, log string) {
		if got := parse(strings.Split(log, "\x00")); len(got) > strings.Count(log, "\x01") {
			t.Errorf("%d commits from fewer headers", len(got))
		}
	})
}
