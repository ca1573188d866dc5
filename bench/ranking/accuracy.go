package ranking

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/bench/harness"
	"cairn/internal/analysis/passage"
	"cairn/internal/project/excerpt"
)

type accuracyRun struct {
	repos, out      string
	firstLine, both bool
	cairn           string
	outcomes        []outcome
}

func accuracyCommand() *cobra.Command {
	var run accuracyRun
	cmd := &cobra.Command{
		Use:   "accuracy --repos DIR TASKS.jsonl...",
		Short: "Score the binary's answers to real tasks, by repository and by set",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error {
			return harness.WithCairn(func(cairn, scratch string) error {
				run.cairn = cairn
				return run.score(files, scratch)
			})
		},
	}
	cmd.Flags().StringVar(&run.repos, "repos", "", "the `DIR` that holds a clone of each repository, as OWNER+NAME")
	cmd.Flags().BoolVar(&run.firstLine, "first-line", false, "ask with only the first line of each task")
	cmd.Flags().BoolVar(&run.both, "both", false, "ask with the whole task, and again with its first line")
	cmd.Flags().StringVar(&run.out, "out", "", "write every answer to this JSON `FILE`")
	_ = cmd.MarkFlagRequired("repos")
	cmd.MarkFlagsMutuallyExclusive("first-line", "both")
	return cmd
}

func (r *accuracyRun) score(files []string, scratch string) error {
	whole, err := readTasks(files)
	if err != nil {
		return err
	}
	var tasks []task
	for _, t := range whole {
		if !r.firstLine {
			tasks = append(tasks, t)
		}
		if r.firstLine || r.both {
			tasks = append(tasks, t.firstLine())
		}
	}
	repos, byName := groupBy(tasks, func(t task) string { return t.Repo })
	for _, repo := range repos {
		clone, err := findClone(r.repos, repo)
		if err != nil {
			fmt.Fprintln(os.Stderr, "left out:", err)
			continue
		}
		fmt.Fprintf(os.Stderr, "%s: %d tasks\n", repo, len(byName[repo]))
		if err := eachCheckout(clone, scratch, byName[repo], r.answer); err != nil {
			return err
		}
	}
	printScores(os.Stdout, "set: repository", r.outcomes, byRepo)
	printScores(os.Stdout, "set", r.outcomes, bySet)
	printScores(os.Stdout, "language", slices.DeleteFunc(slices.Clone(r.outcomes), isMadeUp), byLanguage)
	fmt.Printf("Scored %d of %d; the others lack their clone, their commit or a gold file.\n",
		len(r.outcomes), len(tasks))
	return writeJSON(r.out, r.outcomes)
}

// writeJSON does nothing when no file is named.
func writeJSON(file string, value any) error {
	data, err := json.Marshal(value)
	if err != nil || file == "" {
		return err
	}
	return os.WriteFile(file, append(data, '\n'), 0o644)
}

func (r *accuracyRun) answer(dir string, tasks []task) error {
	for _, t := range tasks {
		if !t.answerable(dir) {
			continue
		}
		more, err := r.ask(dir, t, "--budget", "4000")
		if err != nil {
			return err
		}
		usual, err := r.ask(dir, t)
		if err != nil {
			return err
		}
		usual.MoreLines = more.Lines
		r.outcomes = append(r.outcomes, usual)
	}
	return nil
}

func (r *accuracyRun) ask(dir string, t task, flags ...string) (outcome, error) {
	cmd := exec.Command(r.cairn, append([]string{"context", "-", "--json"}, flags...)...)
	cmd.Stdin = strings.NewReader(t.Query)
	out, err := harness.Output(cmd, dir)
	if err != nil {
		return outcome{}, fmt.Errorf("task %s: %w", t.ID, err)
	}
	var answer struct {
		Confidence string
		Files      []struct {
			Path    string
			Tests   []string
			Symbols []struct{ Name string }
			Code    []excerpt.Code
		}
	}
	err = json.Unmarshal(out, &answer)
	result := outcome{Task: t, Files: []string{}, Sure: answer.Confidence == "high"}
	result.Lines = map[string][]passage.Span{}
	for position, file := range answer.Files {
		if position < testedFiles {
			result.Tests = append(result.Tests, file.Tests...)
		}
		for _, run := range file.Code {
			span := passage.Span{Line: run.Line, EndLine: run.EndLine}
			result.Lines[file.Path] = append(result.Lines[file.Path], span)
		}
		result.Files = append(result.Files, file.Path)
		for _, symbol := range file.Symbols {
			result.Symbols = append(result.Symbols, file.Path+":"+symbol.Name)
		}
	}
	return result, err
}
