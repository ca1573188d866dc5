package setup

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/internal/base/testenv"
	"cairn/internal/project"
)

func settingsParts() []part {
	hooks := hookFile{nested: true, events: "Start Tool=a|b"}
	return []part{serverPart("", "servers", stdioServer), hooks.part()}
}

// roundTrip adds parts twice and removes them, as setup and its removal do, and reports whether the text was accepted.
func roundTrip(t interface{ Fatalf(string, ...any) }, text string, parts []part) bool {
	f := &file{before: text, after: text, existed: true}
	for _, part := range parts {
		if f.add(part) != nil {
			return false
		}
	}
	configured, all := f.after, originals{}
	all.note(f)
	for _, part := range parts {
		if again, err := part.add(configured); err != nil || again != configured {
			t.Fatalf("a second setup of %q gave %q, %v", configured, again, err)
		}
	}
	f = &file{before: configured, after: configured, existed: true}
	for _, part := range parts {
		if err := f.remove(part); err != nil {
			t.Fatalf("removal from %q: %v", configured, err)
		}
	}
	if all.restore(f); f.after != text || f.action() == "delete" {
		t.Fatalf("%q became %q, and then %q", text, configured, f.after)
	}
	return true
}

func drawObject(t *rapid.T, depth int) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n", "\r\n\t", " // note\n  ", "/* a\nb */", "\n\n    "}).Draw(t,
			"gap")
	}
	var members []string
	names := [][]string{{"servers", "hooks", "other"}, {"Start", "Tool", "Mine"}}[depth]
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID).Draw(t, "names") {
		value := "[" + gap() + rapid.SampledFrom([]string{"", `{"command":"mine"}`, "1,"}).Draw(t, "items") + gap() +
			"]"
		if depth == 0 {
			value = drawObject(t, 1)
		}
		members = append(members, gap()+`"`+name+`":`+gap()+value+gap())
	}
	if len(members) > 0 && rapid.Bool().Draw(t, "trailing comma") {
		members = append(members, "")
	}
	return "{" + strings.Join(members, ",") + gap() + "}" + gap()
}

func TestRemovalGivesBackAnySettings(t *testing.T) {
	testenv.Property()
	rapid.Check(t, func(t *rapid.T) {
		if text := drawObject(t, 0); !roundTrip(t, text, settingsParts()) {
			t.Fatalf("%q was refused", text)
		}
	})
}

func TestRemovalLeavesALineCommentOnItsOwnLine(t *testing.T) {
	if !roundTrip(t, "{\"hooks\":{}, // note\n  \"servers\":{}/* a\nb */}", settingsParts()) {
		t.Fatal("the settings were refused")
	}
}

// A teammate's clone has no record of the originals.
func TestRemovalNeedsNoRecordForUsualFiles(t *testing.T) {
	for text, parts := range map[string][]part{
		"{\r\n\t\"a\": 1 // why\r\n}\r\n":                  settingsParts(),
		`{"servers":{"x":{}},"hooks":{"Start":[{"a":1}]}}`: settingsParts(),
		"# Rules":                                        {inMarkdown.part("", "x\n")},
		"# Rules\r\n\r\n":                                {inMarkdown.part("", "x\n")},
		"model = \"m\"\n[mcp_servers.x]\n":               {codexServerPart()},
		"devLoadAlwaysFiles: [a.md]\n":                   {alwaysLoadedPart(project.BMADConfig, "c.md")},
		"devLoadAlwaysFiles: # why\r\n# more\r\n- a\r\n": {alwaysLoadedPart(project.BMADConfig, "c.md")},
		"[agent]\r\nicon = 'x'\r\n":                      {factPart("", "agent", "f")},
		"[agent]\npersistent_facts = [\n  'a',\n]\n":     {factPart("", "agent", "f")},
		"[[agent.menu]]\ncode = 'x'\n":                   {factPart("", "agent", "f")},
		"other: 1\n":                                     {alwaysLoadedPart(project.BMADConfig, "c.md")},
	} {
		f := &file{after: text}
		for _, part := range parts {
			if err := f.add(part); err != nil || f.after == text {
				t.Errorf("%q became %q, %v", text, f.after, err)
			}
		}
		if bare := f.without(f.after); bare != text ||
			strings.Contains(text, "\r") && strings.Count(f.after, "\r") != strings.Count(f.after, "\n") {
			t.Errorf("%q became %q, and then %q", text, f.after, bare)
		}
	}
}

func FuzzParts(f *testing.F) {
	f.Add("only carriage returns\r")
	for _, seed := range []string{"", "{}", "// note", `{"hooks":{"Start":[]},}`, "a = 1",
		"devLoadAlwaysFiles:\n  - a\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "cairn") {
			t.Skip("already set up")
		}
		for _, parts := range [][]part{settingsParts(), {inMarkdown.part("", "x\n")}, {codexServerPart()},
			{alwaysLoadedPart("", "cairn.md")}, {factPart("", "agent", "cairn.md")}} {
			roundTrip(t, text, parts)
		}
	})
}
