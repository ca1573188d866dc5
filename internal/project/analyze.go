package project

import (
	"context"
	"slices"
	"time"

	"cairn/internal/analysis/health/reports"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

const (
	contextFolder = "context"
	// analysisAge is how long the context files stand while nothing changes.
	analysisAge = time.Hour
	// trendAge is how far back from the newest commit a file's trends look.
	trendAge = 30 * 24 * time.Hour
	// analysisWait is the longest that one analysis waits for another's files.
	analysisWait = time.Minute
)

// AnalyzeRequest asks for the context files.
type AnalyzeRequest struct {
	// Save writes them even if they are up to date.
	Save bool
	// Coverage names reports to read in place of the usual ones.
	Coverage []string
}

// Analyze brings the eight context files up to date. The answer's Dir is from the root.
func (p *Project) Analyze(ctx context.Context, request AnalyzeRequest) (*render.Analysis, error) {
	start := time.Now()
	log, err := p.History(ctx)
	if err != nil {
		return nil, err
	}
	found, err := p.coverageReports(request.Coverage)
	if err != nil {
		return nil, err
	}
	var lint [2]map[string]int
	p.readCache(lintCache, "", &lint)
	key := p.treeKey(func(*index.File) bool { return true }, log.Key, found, lint)
	answer := &render.Analysis{}
	if request.Save || !p.analysisStands() || !p.readCache(analysisCache, key, answer) {
		a, err := p.assess(ctx, request.Coverage)
		if err != nil {
			return nil, err
		}
		trends, err := reports.FindTrends(ctx, a.Project, p.earlier(ctx, reports.Gaps(a.Project)), lint)
		if err != nil {
			return nil, err
		}
		analysis := reports.Build(a.Project, a.violations, a.debts, trends)
		answer = &render.Analysis{Summary: a.Summarize(a.violations, a.debts), Warnings: a.Warnings}
		const mostWarnings = 20
		analysis.Metadata = reports.Metadata{
			Timestamp: time.Now().UTC().Format(time.RFC3339), DurationMS: time.Since(start).Milliseconds(), FilesAnalyzed: len(a.Files),
			Incremental: a.reused, Version: Version(), Warnings: append([]string{}, a.Warnings[:min(len(a.Warnings), mostWarnings)]...),
		}
		if err := p.writeAnalysis(ctx, analysis, func() { p.writeCache(analysisCache, key, answer) }); err != nil {
			return nil, err
		}
		answer.Regenerated = true
	}
	answer.Dir = p.healthFile(contextFolder)
	p.warn(answer.Warnings)
	return answer, nil
}

// analysisStands reports whether all the files are there, and recent by their own timestamp.
func (p *Project) analysisStands() bool {
	root := safefile.At(p.Root)
	folder := p.healthFile(contextFolder) + "/"
	metadata, _ := root.ReadSmall(folder+reports.MetadataFile, maxCache)
	return time.Since(reports.WrittenAt(metadata)).Abs() < analysisAge && !slices.ContainsFunc(reports.Names[:], func(name string) bool {
		info, err := root.Stat(folder + name)
		return err != nil || time.Since(info.ModTime()) > analysisAge
	})
}

// writeAnalysis holds a lock, so that the files of two runs never mix, and calls done inside it.
func (p *Project) writeAnalysis(ctx context.Context, analysis *reports.Analysis, done func()) error {
	if _, err := p.HealthFolder(); err != nil {
		return err
	}
	root := safefile.At(p.Root)
	waiting, cancel := context.WithTimeout(ctx, analysisWait)
	defer cancel()
	unlock, err := root.Lock(waiting, p.healthFile("cache/analysis.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	// Until the last file is in place, no later run may take them for whole.
	err = root.Remove(p.healthFile(analysisCache))
	for _, file := range analysis.Files() {
		if err == nil {
			err = root.Write(p.healthFile(contextFolder+"/"+file.Name), file.Data)
		}
	}
	if err == nil {
		done()
	}
	return err
}

// earlier returns what files held a while ago, as far as git knows.
func (p *Project) earlier(ctx context.Context, paths []string) (contents map[string][]byte) {
	if len(paths) == 0 || len(p.history.Commits) == 0 {
		return nil
	}
	commit, err := git.Before(ctx, p.Root, p.history.Commits[0].Time-int64(trendAge.Seconds()))
	if err == nil {
		contents, err = git.Contents(ctx, p.Root, commit, paths, files.MaxFileSize)
	}
	if err != nil {
		p.notify("analysing without the files' trends: %v", err)
	}
	return contents
}

// AnalysisNames lists the context files.
func AnalysisNames() []string { return reports.Names[:] }

// AnalysisFile returns one of the context files, brought up to date.
func (p *Project) AnalysisFile(ctx context.Context, name string) (string, error) {
	analysis, err := p.Analyze(ctx, AnalyzeRequest{})
	if err != nil {
		return "", err
	}
	data, err := safefile.At(p.Root).Read(analysis.Dir + "/" + name)
	return string(data), err
}
