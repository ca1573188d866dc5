package runners

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// nodeTools are the runners that take test files as arguments.
var nodeTools = []string{"vitest", "jest", "mocha", "ava", "tap", "jasmine", "playwright"}

type nodePackage struct {
	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]any
}

func readPackage(p project, dir string) (pkg nodePackage) {
	_ = json.Unmarshal([]byte(p.read(dir, "package.json")), &pkg) // A broken one has no scripts.
	return pkg
}

// script returns the words of the package's own call of a tool, with the variables that it sets, or nil.
func (pkg nodePackage) script(tool string) []string {
	// The scripts named test and test:... come first, the shortest name first.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(pkg.Scripts)), func(name string) bool {
		return !strings.HasPrefix(name, "test") && name != "unit"
	})
	for _, name := range names {
		for _, step := range regexp.MustCompile(`&&|\|\||;`).Split(pkg.Scripts[name], -1) {
			words, err := shellquote.Split(step)
			if at := slices.Index(words, tool); err == nil && at >= 0 {
				isVariable := regexp.MustCompile(`^[A-Z_]+=`).MatchString
				variables := slices.DeleteFunc(
					slices.Clone(words[:at]),
					func(word string) bool { return !isVariable(word) },
				)
				return slices.Concat(variables, words[at:])
			}
		}
	}
	return nil
}

// nodeSuite goes by what a test imports, and else by the nearest package that has a runner.
func nodeSuite(p project, file string) suite {
	text := p.read(".", file)
	nearest := p.above(file, "package.json")
	switch {
	case nearest == "":
		return suite{}
	case strings.Contains(text, "@playwright/test"):
		return suite{nearest, "playwright"}
	case strings.Contains(text, "bun:test"):
		return suite{nearest, "bun"}
	case strings.Contains(text, "node:test"):
		return suite{nearest, "node"}
	}
	for dir := nearest; dir != ""; dir = p.above(dir, "package.json") {
		pkg := readPackage(p, dir)
		for _, tool := range nodeTools {
			if pkg.script(tool) != nil {
				return suite{dir, tool}
			}
		}
		for _, tool := range nodeTools {
			if pkg.DevDependencies[tool] != nil || pkg.Dependencies[tool] != nil {
				return suite{dir, tool}
			}
		}
	}
	if readPackage(p, nearest).Scripts["test"] == "" {
		return suite{}
	}
	return suite{nearest, "script"}
}

// packageManager gives the words that run a tool, and those that run the test script with arguments.
func packageManager(p project, dir string) (run, test []string) {
	inside := path.Join(dir, "x")
	switch {
	case p.above(inside, "pnpm-lock.yaml") != "":
		return []string{"pnpm", "exec"}, []string{"pnpm", "test"}
	case p.above(inside, "yarn.lock") != "":
		return []string{"yarn"}, []string{"yarn", "test"}
	case p.above(inside, "bun.lock", "bun.lockb") != "":
		return []string{"bunx"}, []string{"bun", "run", "test"}
	}
	return []string{"npx"}, []string{"npm", "test", "--"}
}

func nodeWords(p project, s suite, tests []string) []string {
	run, testScript := packageManager(p, s.dir)
	tests = each(tests, asArgument)
	switch s.runner {
	case "node":
		return append([]string{"node", "--test"}, tests...)
	case "bun":
		return append([]string{"bun", "test"}, tests...)
	case "script":
		return append(testScript, tests...)
	}
	own := readPackage(p, s.dir).script(s.runner)
	at := slices.Index(own, s.runner)
	var words []string
	if at > 0 {
		words = append([]string{"env"}, own[:at]...)
	}
	words = slices.Concat(words, run, []string{s.runner})
	switch {
	case s.runner == "vitest":
		words = append(words, "run")
	case s.runner == "playwright":
		words = append(words, "test")
	case s.runner == "jest" && tests != nil:
		tests = append([]string{"--runTestsByPath"}, tests...)
	}
	return slices.Concat(words, keptFlags(own[at+1:], tests == nil), tests)
}

// keptFlags drops, from a script's arguments, those that watch or measure coverage, and unless all tests are wanted
// those that choose the tests.
func keptFlags(args []string, all bool) (kept []string) {
	takesValue := regexp.MustCompile(`^(-[rcRtu]|--(require|import|config|reporter|timeout|ui|file|project|env|` +
		`environment|loader|extension|maxWorkers|root|dir|mode))$`).MatchString
	// Of any other flag, only the look of the next word tells whether that is its value.
	isOpenFlag := regexp.MustCompile(`^--[\w.-]+$`).MatchString
	namesTests := regexp.MustCompile(`[/*]|\.[cm]?[jt]sx?$|^(tests?|specs?|src|lib|__tests__|\.)$`).MatchString
	for i, arg := range args {
		switch {
		case i > 0 && strings.HasPrefix(args[i-1], "--coverage") && !strings.HasPrefix(arg, "-") && !namesTests(arg):
		case strings.HasPrefix(arg, "--watch") || strings.HasPrefix(arg, "--coverage"),
			arg == "--ui" || arg == "--run":
		case arg == "run" || arg == "watch" || arg == "test" && !all:
		case all || strings.HasPrefix(arg, "-") || i > 0 && takesValue(args[i-1]),
			i > 0 && isOpenFlag(args[i-1]) && !namesTests(arg):
			kept = append(kept, arg)
		}
	}
	return kept
}
