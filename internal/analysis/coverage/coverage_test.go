package coverage

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func totals(report *Profile) string {
	covered, total := 0, 0
	for _, lines := range report.Files {
		c, n := lines.Total()
		covered, total = covered+c, total+n
	}
	return fmt.Sprintf("%d files %d/%d", len(report.Files), covered, total)
}

// TestSamples reads reports that real projects published. TestFormats covers each format without them.
func TestSamples(t *testing.T) {
	dir := os.Getenv("CAIRN_COVERAGE_SAMPLES")
	table, err := os.ReadFile(filepath.Join(dir, "SOURCES.md"))
	if err != nil {
		t.Skip("needs CAIRN_COVERAGE_SAMPLES set to a folder of reports, with their totals in SOURCES.md")
	}
	rows := regexp.MustCompile(`(?m)^\| (\S+/\S+)[^|]*\| (\d+) \| \*\*(\d+/\d+)`).FindAllStringSubmatch(string(table),
		-1)
	if len(rows) < 22 {
		t.Fatalf("found %d samples, want 22", len(rows))
	}
	for _, row := range rows {
		data, _ := os.ReadFile(filepath.Join(dir, row[1]))
		if report, err := Parse(row[1], data); err != nil {
			t.Error(err)
		} else if got, want := totals(report), row[2]+" files "+row[3]; got != want {
			t.Errorf("%s: %s, want %s", row[1], got, want)
		}
	}
}

// Each of these covers line 1 of src/a and misses line 2.
var formats = map[string]string{
	"go": "mode: set\nsrc/a:1.1,1.9 1 0\nmode: set\nsrc/a:1.1,1.9 1 1\nsrc/a:2.1,2.5 1 0\nsrc/a:3.1,3.2 0 0\n",
	"lcov": "TN:\nSF:src\\a\nFN:1,2,f<a,b>\nDA:1,99999999999,sum\nend_of_record\nSF:src/a\nDA:2,0\n" +
		"end_of_record\n",
	"cobertura": `<!DOCTYPE coverage SYSTEM "absent.dtd"><coverage><packages><package><classes><class ` +
		`filename="src/a"><lines><line number="1" hits="1"/><line number="2" hits="0"/></lines></class></classes>` +
		`</package></packages></coverage>`,
	"jacoco": `<report><group><package name="src"><sourcefile name="a"><line nr="1" ci="2"/><line nr="2" ` +
		`ci="0"/></sourcefile></package></group></report>`,
	"clover": `<coverage><project><file name="src/a"><line num="1" type="cond" truecount="1" falsecount="0"/>` +
		`<line num="2" type="stmt" count="0"/></file></project><testproject><file name="t"><line num="1" count="1"/>` +
		`</file></testproject></coverage>`,
	"istanbul": `{"coverageMap":{"src/a":{"data":{"statementMap":{"0":{"start":{"line":1}},` +
		`"1":{"start":{"line":2,"column":null}}},"s":{"0":1,"1":0}}}},"success":true}`,
	"coverage.py": `{"files":{"src/a":{"executed_lines":[1,5],"missing_lines":[2],"excluded_lines":[5],` +
		`"summary":{"covered_lines":1}}}}`,
	"simplecov": `{"RSpec":{"coverage":{"src/a":{"lines":[1,0,null,"ignored"]}},"timestamp":1}}`,
	"tarpaulin": `{"files":[{"path":["src","a"],"traces":[{"line":1,"stats":{"Line":3}},{"line":2,` +
		`"stats":{"Line":0}}]}]}`,
}

func TestFormats(t *testing.T) {
	for format, text := range formats {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
			"\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"} {
			report, err := Parse("r", []byte(saved))
			if err != nil || report.Format != format || fmt.Sprint(report.Files) != "map[src/a:[0 2 1]]" {
				t.Errorf("%s: got %+v, %v", format, report, err)
			}
		}
	}
}

func TestMalformed(t *testing.T) {
	for text, want := range map[string]string{
		"": "r:1: the report is empty",
		`{"type":"llvm.coverage.json.export","data":[]}`: "r:1: LLVM's JSON has regions",
		"hello\n":                          "r:1: not a Go profile",
		"mode: set\na.go:1.1,2.2 1\n":      "r:2: expected file:line",
		"mode: set\na:1.1,99999999.2 1 1":  "r:2: lines 1 to 99999999",
		"SF:a\nDA:1,1\nDA:x,1\n":           `r:3: the line number "x"`,
		"DA:1,1\n":                         "r:1: a line is listed outside",
		"<coverage>\n<packages>\n</other>": "r:3: malformed XML",
		"{\n\"files\": {\n,":               "r:3: malformed JSON",
		`{"total":{"lines":{}}}`:           "r:1: a summary has no lines",

		"{\"files\":{\"a\":{\n\"missing_lines\":[1,null]}}}": "" +
			"r:2: a list of lines holds something",
		`{"files":[{"path":["a"],"traces":[{"line":null}]}]}`: "" +
			"r:1: a trace of a has no line number",
		`{"a":{"statementMap":{"0":{"start":{"line":null}}}}}`: "" +
			"r:1: a statement of a has no line number",
		"<!DOCTYPE r [<!ENTITY e SYSTEM \"coverage.go\">]>\n<report>&e;</report>": "" +
			"r:2: malformed XML: invalid character entity &e;",
	} {
		if _, err := Parse("r", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLocate(t *testing.T) {
	files := []string{
		"a/src/index.ts", "b/src/index.ts", "src/main/java/org/A.java", "svc/x.go", "x.go", "util.py", "pkg/util.py",
	}
	locator := NewLocator("/repo", files, map[string]string{"example.com/svc": "svc"})
	for _, c := range []struct {
		report            Profile
		place, name, want string
	}{
		{Profile{}, "b/coverage/lcov.info", "src/index.ts", "b/src/index.ts"},
		{Profile{}, "lcov.info", "src/index.ts", ""},
		{Profile{}, "lcov.info", `C:\ci\a\src\index.ts`, "a/src/index.ts"},
		{Profile{}, "target/jacoco.xml", "org/A.java", "src/main/java/org/A.java"},
		{Profile{Format: "go"}, "c.out", "example.com/svc/x.go", "svc/x.go"},
		{Profile{Sources: []string{"/ci/pkg"}}, "coverage.xml", "util.py", "pkg/util.py"},
		{Profile{}, "lcov.info", "/venv/site-packages/other/util.py", ""},
		{Profile{}, "lcov.info", "/repo/gone/util.py", ""},
	} {
		if got := locator.Locate(&c.report, c.place, c.name); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.name, c.place, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range formats {
		f.Add([]byte(text))
	}
	located := regexp.MustCompile(`^r:\d+: `)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse("r", data); err != nil && !located.MatchString(err.Error()) {
			t.Errorf("the error names no line: %v", err)
		}
	})
}
