// Package check reports what the working tree broke or made worse.
package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/change/breaks"
	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/check"
	"cairn/internal/base/git"
	"cairn/internal/base/suggest"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/assess"
	"cairn/internal/project/render"
)

// Request asks what the working tree made worse.
type Request struct {
	Base, Format    string
	All, Record     bool
	Rules, Coverage []string
}

// Command declares check.
func Command() command.Command {
	r := &Request{Format: "text"}
	return command.Command{
		Use: "check", Short: "Report what the working tree broke, forgot or made worse",
		Long: "Report what the working tree broke or made worse since HEAD, or since the merge base with --base.\n" +
			"It exits with 3 on findings; notices alone pass.",
		Example: "  cairn check\n  cairn check --base main --format sarif\n  cairn check --all --rule layer,cycle",
		Args: []command.Arg{
			{Name: "base", Value: &r.Base, Help: "compare with the merge base of HEAD and `REF`"},
			{Name: "all", Value: &r.All, Help: "check the whole tree, old debt too"},
			{Name: "rule", Value: &r.Rules, Commas: true,
				Help: "apply only these `RULES`: " + strings.Join(check.Rules, ", ")},
			{Name: "record", Value: &r.Record, Help: "add the result to the memory's quality history"},
			{Name: "format", Value: &r.Format, Enum: []string{"text", "json", "sarif", "markdown"},
				Help: "print as `FORMAT`: text, json, sarif, or markdown for a pull request"},
			command.CoverageArg(&r.Coverage),
		},
		Writes: true,
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) {
			result, err := r.Run(ctx, p)
			switch {
			case err != nil:
				return nil, err
			case r.Format == "sarif":
				return newSARIF(ctx, p, result)
			case r.Format == "markdown" && result.diff != nil:
				reach, err := change.Follow(result.diff.Index, result.diff.Graph, result.diff.Start(), change.Quick)
				return markdown{result, reach}, err
			case r.Format == "markdown":
				return markdown{Result: result}, nil
			}
			return result, nil
		},
	}
}

func (r *Request) checkRules() error {
	for i, rule := range r.Rules {
		r.Rules[i] = strings.ToLower(strings.TrimSpace(rule))
		if !slices.Contains(check.Rules, r.Rules[i]) {
			return project.Usagef("there is no rule %q%s", rule,
				cmp.Or(suggest.Hint(rule, check.Rules), "; give some of "+strings.Join(check.Rules, ", ")))
		}
	}
	r.Rules = project.SortedSet(slices.Clone(r.Rules))
	if len(r.Rules) == 0 {
		r.Rules = check.Rules
	}
	if r.All && r.Base != "" {
		return project.Usagef("--all compares with nothing; leave out --base")
	}
	return nil
}

// Run reports what a change broke or made worse.
func (r *Request) Run(ctx context.Context, p *project.Project) (result *Result, err error) {
	if err := r.checkRules(); err != nil {
		return nil, err
	}
	result = &Result{}
	if !r.All {
		if p.Repo == nil {
			return nil, errors.New(
				"there is nothing to compare with outside a git repository; use --all to check the whole tree")
		}
		result.Base, err = git.MergeBase(ctx, p.Root, cmp.Or(r.Base, "HEAD"))
		if err != nil {
			return nil, err
		}
	}
	if result.Base == "" {
		err = r.checkWhole(ctx, p, result)
	} else {
		err = r.checkDiff(ctx, p, result)
	}
	check.Sort(result.Findings)
	if err == nil && r.Record {
		err = record(ctx, p, result)
	}
	return result, err
}

func (r *Request) checkWhole(ctx context.Context, p *project.Project, result *Result) error {
	s, err := p.Snapshot(ctx)
	if err != nil {
		return err
	}
	measured, err := assess.Open(ctx, s, r.Coverage)
	if err != nil {
		return err
	}
	s.Warn(append(measured.Warnings, assess.UnparsedWarning(measured.Unparsed())...))
	whole, err := check.Whole(ctx, measured)
	if err != nil {
		return err
	}
	result.Files = whole.Files()
	result.Findings, err = whole.Findings(ctx, r.Rules)
	return err
}

func (r *Request) checkDiff(ctx context.Context, p *project.Project, result *Result) error {
	s, diff, err := p.Diff(ctx, result.Base)
	if err != nil || diff.Files == nil {
		return err
	}
	result.diff = diff
	for _, file := range diff.Files {
		if health.Measured(s.Index.File(file.Path), s.Config.Health) {
			result.Files++
		}
	}
	result.Findings, err = breaks.Find(diff, s.History, r.Rules)
	if err != nil ||
		!slices.ContainsFunc(r.Rules, func(rule string) bool { return !slices.Contains(check.BreakRules, rule) }) {
		return err
	}
	measured, err := assess.Open(ctx, s, r.Coverage)
	if err != nil {
		return err
	}
	unparsed := slices.DeleteFunc(measured.Unparsed(), func(path string) bool { return diff.File(path) == nil })
	s.Warn(append(measured.Warnings, assess.UnparsedWarning(unparsed)...))
	worse, err := check.New(ctx, measured, diff.Earlier)
	if err != nil {
		return err
	}
	findings, err := worse.Findings(ctx, r.Rules)
	result.Findings = append(result.Findings, findings...)
	if slices.Contains(r.Rules, check.Decision) {
		result.Findings = append(result.Findings, touchedDecisions(ctx, s, worse, diff.Paths())...)
	}
	return err
}
