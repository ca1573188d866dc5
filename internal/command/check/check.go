// Package check reports what the working tree made worse.
package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/check"
	"cairn/internal/base/git"
	"cairn/internal/base/suggest"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/assess"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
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
		Use: "check", Short: "Report what the working tree made worse",
		Long: "Report what the working tree made worse than HEAD, or than the merge base with --base.\n" +
			"It exits with 3 on findings; notices alone pass.",
		Example: "  cairn check\n  cairn check --base main --format sarif\n  cairn check --all --rule layer,cycle",
		Args: []command.Arg{
			{Name: "base", Value: &r.Base, Help: "compare with the merge base of HEAD and `REF`"},
			{Name: "all", Value: &r.All, Help: "check the whole tree, old debt too"},
			{Name: "rule", Value: &r.Rules, Commas: true,
				Help: "apply only these `RULES`: " + strings.Join(check.Rules, ", ")},
			{Name: "record", Value: &r.Record, Help: "add the result to the memory's quality history"},
			{Name: "format", Value: &r.Format, Enum: []string{"text", "json", "sarif"},
				Help: "print as `FORMAT`: text, json or sarif"},
			command.CoverageArg(&r.Coverage),
		},
		Writes: true,
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) {
			result, err := r.Run(ctx, p)
			if r.Format == "sarif" {
				return newSARIF(ctx, p, result), err
			}
			return result, err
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

// Run reports what a change made worse.
func (r *Request) Run(ctx context.Context, p *project.Project) (result *Result, err error) {
	if err := r.checkRules(); err != nil {
		return nil, err
	}
	result = &Result{}
	var changed []string
	if !r.All {
		result.Base, changed, err = changedSince(ctx, p, cmp.Or(r.Base, "HEAD"))
	}
	if err == nil && (result.Base == "" || len(changed) > 0) {
		err = r.findWorse(ctx, p, changed, result)
	}
	if err == nil && r.Record {
		err = record(ctx, p, result)
	}
	return result, err
}

func changedSince(ctx context.Context, p *project.Project, ref string) (base string, changed []string, err error) {
	if p.Repo == nil {
		return "", nil, errors.New(
			"there is nothing to compare with outside a git repository; use --all to check the whole tree")
	}
	base, err = git.MergeBase(ctx, p.Root, ref)
	if base != "" {
		changed, err = git.Changed(ctx, p.Root, base)
	}
	return base, slices.DeleteFunc(changed, p.Tree().Owns), err
}

func (r *Request) findWorse(ctx context.Context, p *project.Project, changed []string, result *Result) error {
	s, err := p.Snapshot(ctx)
	if err != nil {
		return err
	}
	measured, err := assess.Load(ctx, s, r.Coverage)
	if err != nil {
		return err
	}
	unparsed := slices.DeleteFunc(measured.Unparsed(), func(path string) bool {
		return result.Base != "" && !slices.Contains(changed, path)
	})
	s.Warn(append(measured.Warnings, assess.UnparsedWarning(unparsed)...))
	change, err := changeOf(ctx, s, measured, result.Base, changed)
	if err != nil {
		return err
	}
	result.Files = change.Files()
	result.Findings, err = change.Findings(ctx, r.Rules)
	if result.Base != "" && slices.Contains(r.Rules, check.Decision) {
		result.Findings = append(result.Findings, touchedDecisions(ctx, s, change, changed)...)
	}
	check.Sort(result.Findings)
	return err
}

func changeOf(ctx context.Context, s *project.Snapshot, measured *health.Project, base string,
	changed []string) (*check.Change, error) {
	if base == "" {
		return check.Whole(measured)
	}
	contents, err := git.Contents(ctx, s.Root, base, changed, files.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return check.New(measured, changed, contents)
}
