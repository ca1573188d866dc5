package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/check"
	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/base/git"
	"cairn/internal/base/suggest"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// CheckRequest asks what the working tree made worse.
type CheckRequest struct {
	// Base is a ref whose merge base with HEAD is compared with; "" is HEAD.
	Base string
	// All compares with nothing, so that old debt counts too.
	All bool
	// Rules are some of check.Rules; none is all.
	Rules []string
	// Coverage names reports to read in place of the usual ones.
	Coverage []string
	// Record adds the result to the memory's quality history.
	Record bool
}

func (r *CheckRequest) check() error {
	for i, rule := range r.Rules {
		r.Rules[i] = strings.ToLower(strings.TrimSpace(rule))
		if !slices.Contains(check.Rules, r.Rules[i]) {
			return Usagef("there is no rule %q%s", rule, cmp.Or(suggest.Hint(rule, check.Rules), "; give some of "+strings.Join(check.Rules, ", ")))
		}
	}
	r.Rules = sortedSet(slices.Clone(r.Rules))
	if len(r.Rules) == 0 {
		r.Rules = check.Rules
	}
	if r.All && r.Base != "" {
		return Usagef("--all compares with nothing; leave out --base")
	}
	return nil
}

// Check reports what a change made worse.
func (p *Project) Check(ctx context.Context, request CheckRequest) (*render.Check, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	answer := &render.Check{}
	var changed []string
	var err error
	if !request.All {
		answer.Base, changed, err = p.changedSince(ctx, cmp.Or(request.Base, "HEAD"))
		if err != nil {
			return nil, err
		}
	}
	if answer.Base == "" || len(changed) > 0 {
		if err := p.findWorse(ctx, request, changed, answer); err != nil {
			return nil, err
		}
	}
	if request.Record {
		err = p.recordCheck(ctx, answer)
	}
	return answer, err
}

// SARIF gives a check's answer the form that code hosts read.
func (p *Project) SARIF(answer *render.Check) render.SARIF {
	log := render.SARIF{Check: answer, Version: Version()}
	if p.Repo != nil {
		folder, _ := filepath.Rel(p.Repo.Top, p.Root)
		log.Folder = filepath.ToSlash(folder)
	}
	return log
}

func (p *Project) changedSince(ctx context.Context, ref string) (base string, changed []string, err error) {
	if p.Repo == nil {
		return "", nil, errors.New("there is nothing to compare with outside a git repository; use --all to check the whole tree")
	}
	base, err = git.MergeBase(ctx, p.Root, ref)
	if base != "" {
		changed, err = git.Changed(ctx, p.Root, base)
	}
	return base, slices.DeleteFunc(changed, p.tree().Owns), err
}

func (p *Project) findWorse(ctx context.Context, request CheckRequest, changed []string, answer *render.Check) error {
	measured, err := p.Measured(ctx, request.Coverage)
	if err != nil {
		return err
	}
	unparsed := slices.DeleteFunc(measured.Unparsed(), func(path string) bool { return answer.Base != "" && !slices.Contains(changed, path) })
	p.warn(append(measured.Warnings, unparsedWarning(unparsed)...))
	change, err := p.changeOf(ctx, measured, answer.Base, changed)
	if err != nil {
		return err
	}
	answer.Files = change.Files()
	answer.Findings, err = change.Findings(ctx, request.Rules)
	if answer.Base != "" && slices.Contains(request.Rules, check.Decision) {
		answer.Findings = append(answer.Findings, p.touchedDecisions(ctx, change, changed)...)
	}
	check.Sort(answer.Findings)
	return err
}

func (p *Project) changeOf(ctx context.Context, measured *health.Project, base string, changed []string) (*check.Change, error) {
	if base == "" {
		return check.Whole(measured)
	}
	contents, err := git.Contents(ctx, p.Root, base, changed, files.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return check.New(measured, changed, contents)
}

// touchedDecisions leaves out a citation that is fresh: the decision was made or confirmed on the code as it is.
func (p *Project) touchedDecisions(ctx context.Context, change *check.Change, changed []string) (findings []check.Finding) {
	for _, memo := range p.Recall(ctx, changed, "", math.MaxInt).Memos {
		if memo.Decision != nil {
			findings = append(findings, touchedCitations(change, memo.Decision)...)
		}
	}
	return findings
}

func touchedCitations(change *check.Change, decision *memory.Decision) (findings []check.Finding) {
	for i, cited := range decision.Cites {
		if !cited.Freshness.Stale() && i < len(decision.Citations) && decision.Citations[i].Fingerprint != 0 {
			continue
		}
		if file, line, touched := change.Touched(cited.Path, cited.Symbol); touched {
			message := fmt.Sprintf("%s changed under decision %q; if it still holds, run 'cairn decisions confirm %s'", cited.Ref(), decision.Title, decision.ID)
			findings = append(findings, check.Finding{Rule: check.Decision, Path: file, Line: line, Severity: check.Notice, Message: message})
		}
	}
	return findings
}

func (p *Project) recordCheck(ctx context.Context, answer *render.Check) error {
	const mostLines = 20
	m, err := p.measure(ctx)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSpace(answer.Text()), "\n")
	last := len(lines) - 1
	entry := &document.Assessment{
		PatternCompliance: map[bool]string{false: "pass", true: "fail"}[answer.Blocked()],
		Details:           strings.Join(append([]string{"cairn check: " + lines[last]}, lines[:min(last, mostLines)]...), "\n"),
	}
	if m.Overall != nil && m.DebtScore != nil {
		entry.Overall = fmt.Sprint(*m.Overall)
		entry.DebtScore = fmt.Sprint(*m.DebtScore)
	}
	_, err = p.Quality(ctx, entry)
	return err
}
