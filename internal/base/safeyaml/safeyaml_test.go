package safeyaml

import (
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	var value any
	for text, want := range map[string]string{
		"a: " + strings.Repeat("[", 5000):                     "1: nested",
		"a:\n" + strings.Repeat("- ", 5000) + "x":             "2: nested",
		"a: &a [x]\nb: [" + strings.Repeat("*a,", 30) + "*a]": "2: more than 20 aliases",
		strings.Repeat("- x\n", 11_000):                       "10001: more than 20000",
	} {
		if err := Unmarshal([]byte(text), &value); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %q", text, err, want)
		}
	}
	if err := Unmarshal([]byte("a: &a [[x]]\nb: *a\nc: '"+strings.Repeat("[*", 100)+"'"), &value); err != nil {
		t.Error(err)
	}
}

func TestATagInPlaceOfAListIsAnError(t *testing.T) {
	var value struct{ Packages []string }
	if err := Unmarshal([]byte("packages:\n  !a "), &value); err == nil || !strings.Contains(err.Error(), "check its lists and tags") {
		t.Errorf("got %v", err)
	}
}
