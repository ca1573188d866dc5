package tools

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"cairn/internal/base/config"
)

const lintOutput = "# pkg\n./a.go:3:2: unreachable code\nsrc/b.py:1:8: F401 unused\nc.ts(4,1): error TS1\n\n" +
	"/ci/d.js\n  1:1  error  no\n  2:1  \x1b[33mwarning\x1b[0m  no\nFound 5 at 12:30:01\n"

const benchOutput = "BenchmarkParse-2   \t 100\t  1520 ns/op\t 3 B/op\ntest sort ... " +
	"bench:   1,200,000 ns/iter (+/- 9)\nfib 20   time:   [26.0 us 26.2 us 26.5 us]\nload: 1.5s\n"

func TestOutput(t *testing.T) {
	counts := CountWarnings(lintOutput, func(path string) string {
		return map[bool]string{true: path}[strings.Contains(path, ".")]
	})
	if got, want := fmt.Sprint(counts), "map[./a.go:1 /ci/d.js:2 c.ts:1 src/b.py:1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(ReadBenchmarks(benchOutput)),
		"map[Parse:1.52µs fib 20:26.2µs load:1.5s sort:1.2ms]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzOutput(f *testing.F) {
	f.Add(lintOutput + benchOutput)
	f.Fuzz(func(t *testing.T, output string) {
		if n := CountWarnings(output, func(string) string { return "a" })["a"]; n > 1+strings.Count(output, "\n") {
			t.Errorf("%d warnings are more than the lines", n)
		}
		for name, took := range ReadBenchmarks(output) {
			if took < 0 {
				t.Errorf("%s took %s", name, took)
			}
		}
	})
}

// The files are what each linter printed, and the counts are its own.
func TestRealLinters(t *testing.T) {
	for linter, want := range map[string]string{
		"biome": "map[:5 src/a.js:20]", "clippy": "map[a/src/lib.rs:1 src/lib.rs:1]", "go-vet": "map[g.go:1]",
		"oxlint": "map[src/a.js:2]", "ruff": "map[f.py:2]",
	} {
		output, _ := os.ReadFile("testdata/" + linter + ".txt")
		if got := fmt.Sprint(CountWarnings(string(output), func(path string) string { return path })); got != want {
			t.Errorf("%s: got %s, want %s", linter, got, want)
		}
	}
}

func TestNoDefaultLinterRewritesFiles(t *testing.T) {
	lint := func(manifest, text string) string {
		return WithDefaults(config.Metrics{}, Project{Read: func(name string) []byte {
			return map[string][]byte{manifest: []byte(text)}[name]
		}}).Lint
	}
	if got := lint("pyproject.toml", "[tool.ruff]\nfix = true"); !strings.Contains(got, " --no-fix ") {
		t.Errorf("ruff may fix: %s", got)
	}
	if got := lint("package.json", `{"scripts":{"lint":"eslint --fix ."}}`); got != "" {
		t.Errorf("a script that fixes is run: %s", got)
	}
}
