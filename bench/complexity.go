package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"cairn/bench/harness"
	"cairn/internal/source/lang"
)

// verdict is an independent tool's metric for the function that starts at a line.
type verdict struct{ line, value int }

type verdicts map[string][]verdict

func complexityCommand() *cobra.Command {
	var program string
	cmd := &cobra.Command{
		Use:   "complexity gocyclo|gocognit|radon|eslint FOLDER",
		Short: "Compare each function's complexity with an independent tool's",
		Args:  cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			ask := map[string]func(program, dir string) (verdicts, error){"gocyclo": askGocyclo,
				"gocognit": askGocognit, "radon": askRadon, "eslint": askESLint}[args[0]]
			if ask == nil {
				return fmt.Errorf("no tool %q is known", args[0])
			}
			theirs, err := ask(cmp.Or(program, args[0]), args[1])
			if err != nil {
				return err
			}
			return compareComplexity(args[0], args[1], theirs)
		},
	}
	cmd.Flags().StringVar(&program, "program", "", "the tool's absolute `PATH`, if it is not on PATH")
	return cmd
}

// compareComplexity counts a function that Cairn does not have as a difference.
func compareComplexity(tool, dir string, theirs verdicts) error {
	equal := 0
	total := 0
	for _, file := range slices.Sorted(maps.Keys(theirs)) {
		path := file
		if !filepath.IsAbs(file) {
			path = filepath.Join(dir, file)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		facts, err := lang.Parse(file, text)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		ours := map[int][]int{}
		for _, m := range facts.Functions {
			ours[m.Line] = append(ours[m.Line],
				map[bool]int{false: m.Cyclomatic, true: m.Cognitive}[tool == "gocognit"])
		}
		for _, v := range theirs[file] {
			total++
			if at := slices.Index(ours[v.line], v.value); at >= 0 {
				ours[v.line] = slices.Delete(ours[v.line], at, at+1)
				equal++
			} else {
				fmt.Printf("%s:%d: %s has %d, Cairn %v\n", file, v.line, tool, v.value, ours[v.line])
			}
		}
	}
	if total == 0 {
		return fmt.Errorf("%s found no function in %s", tool, dir)
	}
	fmt.Printf("%s: %d of %d functions are equal (%.2f%%)\n", tool, equal, total, 100*float64(equal)/float64(total))
	return nil
}

func askGocyclo(program, dir string) (verdicts, error) {
	return askGoTool(exec.Command(program, "."), dir)
}

// askGocognit asks for the functions of complexity 0 too.
func askGocognit(program, dir string) (verdicts, error) {
	return askGoTool(exec.Command(program, "-over", "-1", "."), dir)
}

// askGoTool reads lines of "complexity package function file:line:column".
func askGoTool(cmd *exec.Cmd, dir string) (verdicts, error) {
	out, err := harness.Output(cmd, dir)
	found := verdicts{}
	for _, match := range regexp.MustCompile(`(?m)^(\d+) .* (\S+):(\d+):\d+$`).FindAllStringSubmatch(string(out), -1) {
		value, _ := strconv.Atoi(match[1])
		line, _ := strconv.Atoi(match[3])
		found[match[2]] = append(found[match[2]], verdict{line, value})
	}
	return found, err
}

func askRadon(program, dir string) (verdicts, error) {
	type block struct {
		Type               string
		Lineno, Complexity int
		Closures           []block
	}
	var files map[string][]block
	out, err := harness.Output(exec.Command(program, "cc", "-j", "."), dir)
	if err == nil {
		err = json.Unmarshal(out, &files)
	}
	found := verdicts{}
	for file, blocks := range files {
		for ; len(blocks) > 0; blocks = append(blocks[1:], blocks[0].Closures...) {
			if blocks[0].Type != "class" {
				found[file] = append(found[file], verdict{blocks[0].Lineno, blocks[0].Complexity})
			}
		}
	}
	return found, err
}

func askESLint(program, dir string) (verdicts, error) {
	var files []struct {
		FilePath string
		Messages []struct {
			Line    int
			Message string
		}
	}
	out, err := harness.Output(exec.Command(program, "--no-config-lookup", "--no-inline-config", "--rule",
		`complexity: ["warn", 0]`, "-f", "json", "."), dir)
	if err == nil {
		err = json.Unmarshal(out, &files)
	}
	found := verdicts{}
	for _, file := range files {
		for _, m := range file.Messages {
			var value int
			// ESLint also rates the initial values of fields, which are no functions.
			subject, rest, _ := strings.Cut(m.Message, " has a complexity of ")
			if _, bad := fmt.Sscanf(rest, "%d", &value); bad == nil && !strings.HasPrefix(subject, "Class ") {
				found[file.FilePath] = append(found[file.FilePath], verdict{m.Line, value})
			}
		}
	}
	return found, err
}
