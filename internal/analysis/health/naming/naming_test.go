package naming

import (
	"fmt"
	"testing"

	"cairn/internal/source/lang/facts"
)

func TestSpell(t *testing.T) {
	for _, c := range []struct {
		style      Style
		name, want string
	}{
		{Snake, "getHTTPData", "get_http_data"}, {Snake, "_toUtf8", "_to_utf8"}, {Camel, "get_data", "getData"},
		{Pascal, "userInfo", "UserInfo"},
		{Screaming, "maxSize", "MAX_SIZE"}, {Kebab, "parseUtil", "parse-util"}, {MixedCaps, "MAX_SIZE", "MaxSize"},
		{MixedCaps, "max_size", "maxSize"},
	} {
		if got := c.style.Spell(c.name); got != c.want || c.style.Fits(c.name) || !c.style.Fits(got) {
			t.Errorf("%s in %s: got %s, want %s", c.name, c.style, got, c.want)
		}
	}
}

func TestDictatedNamesAreLeftOut(t *testing.T) {
	symbols := []facts.Symbol{
		{Name: "A.__eq__", Kind: facts.Method}, {Name: "A.setUpClass", Kind: facts.Method},
		{Name: "A.visit_Call", Kind: facts.Method}, {Name: "A.FILES", Kind: facts.Method},
		{Name: "char_p", Kind: facts.Class}, {Name: "A.getData", Kind: facts.Method},
	}
	if got := fmt.Sprint(Of("locale/pt_BR.py", "python", symbols)); got != "[{function getData 0 false}]" {
		t.Errorf("got %s", got)
	}
}

func TestMajority(t *testing.T) {
	for want, names := range map[string][]string{
		"snake_case true": {"one_a", "two_b", "three", "fourD"}, "snake_case false": {"one", "two", "three", "four"},
		"camelCase false": {"aB", "cD", "eF", "g_h", "i_j"},
	} {
		var count Count
		for _, name := range names {
			count.Add(name, "python", 1)
		}
		if c, _ := count.Majority("python", Function); fmt.Sprintf("%s %t", c.Style, c.Binding) != want {
			t.Errorf("%v: got %+v, want %s", names, c, want)
		}
	}
}
