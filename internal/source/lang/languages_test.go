package lang

import (
	"strings"
	"testing"
)

func TestTableIsSortedAndUnambiguous(t *testing.T) {
	for i, l := range languages {
		if i > 0 && languages[i-1].name >= l.name {
			t.Errorf("%s must come before %s", l.name, languages[i-1].name)
		}
		if l.family != "" && named(l.family).extract == nil {
			t.Errorf("the family of %s, %s, has no parser", l.name, l.family)
		}
		for extension := range strings.FieldsSeq(l.extensions) {
			if got := OfExtension("." + extension); got != l.name {
				t.Errorf(".%s is both %s and %s", extension, l.name, got)
			}
		}
	}
}

func TestEveryExtensionOfCPPIsParsed(t *testing.T) {
	for _, file := range []string{"a.cpp", "a.inl", "a.tpp", "a.cu", "a.cuh"} {
		got := mustParse(t, file, "int twice(int n) { return 2 * n; }\n")
		if got.Language != "cpp" || len(got.Symbols) != 1 {
			t.Errorf("%s: language %q, symbols %v", file, got.Language, got.Symbols)
		}
	}
}
