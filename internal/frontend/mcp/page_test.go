package mcp

import (
	"strings"
	"testing"
)

func TestPagesStayBelowTheClientsLimitAndLoseNothing(t *testing.T) {
	for _, text := range []string{strings.Repeat("a line of an answer\n", 3000), strings.Repeat("運", 20000),
		"short\n"} {
		var joined string
		for page, more := 1, true; more; page++ {
			got, err := pageOf(text, page)
			if err != nil || len(got)+maxNotices >= 25000 {
				t.Fatalf("page %d has %d bytes: %v", page, len(got), err)
			}
			var body string
			body, _, more = strings.Cut(got, "Page ")
			joined += body
			if _, err := pageOf(text, page+1); more == (err != nil) {
				t.Errorf("page %d promises more: %v; the next gives %v", page, more, err)
			}
		}
		if joined != text {
			t.Errorf("the pages hold %d of %d bytes", len(joined), len(text))
		}
	}
}
