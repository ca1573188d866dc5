package terms

import (
	"slices"
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPServer":              "pars http serv parsehttpserv",
		"query_set QuerySet":           "query set queryset query set queryset",
		"URLs __init__":                "url init",
		"sqlite3 404 12 0xff":          "sqlit sqlite3 404",
		"parses parser parsing parsed": "pars pars pars pars",
		"string strings running":       "string string run",
		"Größe 运费计算":                   "größe 运费 费计 计算",
		"q8Zr2LmX9vKd41TbWc7Hs3Ye x":   "",
	} {
		if got := strings.Join(Terms(text), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStopWordsSpareTheirLookalikes(t *testing.T) {
	for word, want := range map[string]bool{
		"the": true, "does": true, "not": true, "notes": false, "theme": false, "theming": false, "notion": false,
		"user": false, "use": false,
	} {
		if Stop(Stem(word)) != want {
			t.Errorf("Stop(%q) is not %v", word, want)
		}
	}
}

func TestFormsOfAWordShareAStem(t *testing.T) {
	for _, forms := range []string{
		"render renders rendering rendered renderer", "register registered registers", "filter filtering",
		"order ordering", "theme theming themes", "note noted notes", "condition conditioned",
		"serialize serialization serializer",
	} {
		if stems := slices.Compact(Terms(forms)); len(stems) != 1 {
			t.Errorf("%s: %v", forms, stems)
		}
	}
}

func FuzzTerms(f *testing.F) {
	f.Add("fooBar_baz 运费 \xff é")
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range Terms(text) {
			if term == "" || strings.ContainsAny(term, " \n\"*") {
				t.Errorf("term %q of %q", term, text)
			}
		}
	})
}
