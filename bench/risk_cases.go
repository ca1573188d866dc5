package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"cairn/bench/harness"
	"cairn/internal/analysis/health"
	"cairn/internal/project"
	"cairn/internal/project/assess"
	"cairn/internal/source/history"
)

// riskCase is a repository on one day: what was known of each file, and what the next year brought.
type riskCase struct {
	Repository string
	Year       int
	Files      []riskFile
}

type riskFile struct {
	Signals        health.Signals
	Lines, Changes int
	// Fixes counts the next year's fixes of the file.
	Fixes int
}

// The labels have their own test for a fix, so that a change to the product's cannot move them.
var (
	fixWord   = regexp.MustCompile(`(?i)\b(?:fix(?:e[sd]|ing)?|bug(?:fix)?|hotfix|crash(?:es)?|regression)\b`)
	notOfABug = regexp.MustCompile(`(?i)\b(?:typos?|docs?|docstrings?|comments?|lint\w*|spelling|formatting)\b`)
)

// laterFixes counts each file's fixes between two commits, under the name that it had at the first.
func laterFixes(dir, from, to string) (map[string]int, error) {
	log, err := harness.Git(dir, "-c", "core.quotePath=false", "log", "--reverse", "--no-merges", "--name-status", "-M",
		"--format=%x01%s", from+".."+to)
	fixes := map[string]int{}
	formerly := map[string]string{}
	for entry := range strings.SplitSeq(log, "\x01") {
		lines := strings.Split(strings.TrimSpace(entry), "\n")
		isFix := fixWord.MatchString(lines[0]) && !notOfABug.MatchString(lines[0]) && len(lines)-2 <= history.BulkSize
		for _, line := range lines[1:] {
			fields := strings.Split(line, "\t")
			if len(fields) < 2 {
				continue
			}
			name := cmp.Or(formerly[fields[1]], fields[1])
			formerly[fields[len(fields)-1]] = name
			if isFix {
				fixes[name]++
			}
		}
	}
	return fixes, err
}

// readRiskCase checks out the last commit before a year into dir, unless it is there from an earlier run.
func readRiskCase(ctx context.Context, repository, dir string, year int) (c riskCase, err error) {
	c = riskCase{Repository: harness.RepositoryName(repository), Year: year}
	var ends [2]string
	for i := range ends {
		before := fmt.Sprintf("--before=%d-01-01T00:00:00Z", year+i)
		if ends[i], err = harness.Git(repository, "rev-list", "-1", "--first-parent", before, "HEAD"); ends[i] == "" {
			return c, err
		}
	}
	if _, err := os.Stat(filepath.Join(dir, ".git", "index")); err != nil {
		if _, err := harness.Git("", "clone", "-q", "--shared", "--no-checkout", repository, dir); err != nil {
			return c, err
		}
		if _, err := harness.Git(dir, "checkout", "-q", "--detach", ends[0]); err != nil {
			return c, err
		}
	}
	fixes, err := laterFixes(dir, ends[0], ends[1])
	if err != nil {
		return c, err
	}
	c.Files, err = project.With(ctx, project.Options{Root: dir, Dir: dir},
		func(p *project.Project) ([]riskFile, error) {
			return riskFiles(ctx, p, fixes)
		})
	return c, err
}

func riskFiles(ctx context.Context, p *project.Project, fixes map[string]int) (files []riskFile, err error) {
	s, err := p.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	measured, err := assess.Load(ctx, s, nil)
	if err != nil {
		return nil, err
	}
	for _, file := range measured.Files {
		files = append(files, riskFile{measured.Signals(file), file.Facts.CodeLines, file.Changes, fixes[file.Path]})
	}
	return files, nil
}
