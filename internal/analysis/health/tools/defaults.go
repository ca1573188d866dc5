package tools

import (
	"cmp"
	"encoding/json"
	"os"
	"runtime"
	"slices"
	"strings"

	"cairn/internal/base/config"
)

// Variable names the folder in which a command may leave a coverage report or a binary.
const Variable = "CAIRN_OUT"

// WithDefaults fills in the commands that the settings leave empty. read gives a file of the root, or nil.
// Where the root has several manifests, that of the main language counts.
func WithDefaults(settings config.Metrics, language string, entryPoints []string, read func(name string) []byte) config.Metrics {
	out := func(name string) string {
		if runtime.GOOS == "windows" {
			return `"%` + Variable + `%/` + name + `"`
		}
		return `"$` + Variable + `/` + name + `"`
	}
	var d config.Metrics
	switch ecosystem(language, read) {
	case "go":
		d = config.Metrics{
			Coverage: "go test -coverprofile=" + out("coverage.out") + " ./...", Lint: "go vet ./...",
			Build: "go build ./...", Benchmark: `go test -run=NONE -bench=. ./...`,
		}
		if slices.ContainsFunc(entryPoints, func(file string) bool { return strings.HasSuffix(file, ".go") }) {
			d.Build += " && go build -o " + out("bin/") + " ./..."
		}
	case "rust":
		d = config.Metrics{
			Coverage: "cargo tarpaulin --out Lcov --output-dir " + out(""), Lint: "cargo clippy --quiet --message-format=short",
			Build: "cargo build --release", Benchmark: "cargo bench",
		}
	case "python":
		python := map[bool]string{false: "python3", true: "python"}[runtime.GOOS == "windows" || os.Getenv("VIRTUAL_ENV") != ""]
		data := " --data-file=" + out("coverage.data")
		d = config.Metrics{
			Coverage: python + " -m coverage run" + data + " --source=. -m pytest -q && " + python + " -m coverage json" + data + " -o " + out("coverage.json"),
			Lint:     "ruff check --no-cache --output-format=concise .",
		}
	case "javascript":
		d = nodeDefaults(read("package.json"), out(""))
	}
	settings.Coverage = cmp.Or(settings.Coverage, d.Coverage)
	settings.Lint = cmp.Or(settings.Lint, d.Lint)
	settings.Build = cmp.Or(settings.Build, d.Build)
	settings.Benchmark = cmp.Or(settings.Benchmark, d.Benchmark)
	return settings
}

func ecosystem(language string, read func(name string) []byte) (found string) {
	for _, manifest := range [...][2]string{
		{"go.mod", "go"}, {"Cargo.toml", "rust"}, {"pyproject.toml", "python"}, {"setup.py", "python"}, {"requirements.txt", "python"}, {"package.json", "javascript"},
	} {
		if read(manifest[0]) != nil && (found == "" || manifest[1] == strings.Replace(language, "typescript", "javascript", 1)) {
			found = manifest[1]
		}
	}
	if found == "" && language == "python" {
		return language
	}
	return found
}

// nodeDefaults never installs a package.
func nodeDefaults(manifest []byte, out string) (d config.Metrics) {
	var project struct{ Scripts map[string]string }
	_ = json.Unmarshal(manifest, &project) // A manifest that cannot be read has no scripts.
	script := func(names ...string) string {
		for _, name := range names {
			if project.Scripts[name] != "" {
				return "npm run --silent " + name
			}
		}
		return ""
	}
	const installed = "npm exec --offline --no -- "
	d = config.Metrics{Coverage: script("coverage", "test:coverage"), Lint: script("lint"), Build: script("build"), Benchmark: script("bench", "benchmark")}
	switch test := project.Scripts["test"]; {
	case d.Coverage != "" || test == "":
	case strings.Contains(test, "vitest"):
		d.Coverage = installed + "vitest run --coverage --coverage.reporter=lcov --coverage.reportsDirectory=" + out
	case strings.Contains(test, "jest"):
		d.Coverage = installed + "jest --coverage --coverageReporters=lcovonly --coverageDirectory=" + out
	default:
		d.Coverage = installed + "c8 --reporter=lcovonly --reports-dir=" + out + " npm test"
	}
	return d
}
