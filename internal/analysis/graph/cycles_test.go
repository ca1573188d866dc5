package graph

import (
	"fmt"
	"strings"
	"testing"
)

func TestCycles(t *testing.T) {
	for edges, want := range map[string]string{
		"a>b b>c":                 "",
		"a>a":                     "",
		"a>b b~a":                 "",
		"a>b b>c c>a b>a c>d":     "[a b c] a>b b>a;",
		"x>y y>x y>a a>b b>c c>a": "[a b c] a>b b>c c>a;[x y] x>y y>x;",
	} {
		var list []Edge
		for edge := range strings.FieldsSeq(edges) {
			list = append(list, Edge{From: edge[:1], To: edge[2:], NotLoadTime: edge[1] == '~'})
		}
		got := ""
		for _, cycle := range Cycles(list) {
			got += fmt.Sprint(cycle.Files)
			for _, e := range cycle.Loop {
				got += " " + e.From + ">" + e.To
			}
			got += ";"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", edges, got, want)
		}
	}
}
