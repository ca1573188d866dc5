// Package reports gives an analysis the shape of Prodigy's eight context files, each under its size limit.
package reports

import (
	"encoding/json"
	"time"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/jsonfile"
	"cairn/internal/base/safefile"
)

// The size limits, in bytes. With those of the other five, the debt's keeps analysis.json under 500 KB and the
// folder under 1 MB.
const (
	graphSize        = 20_000
	architectureSize = 30_000
	conventionsSize  = 20_000
	debtSize         = 300_000
	coverageSize     = 30_000
	hybridSize       = 60_000
)

const (
	// depth puts each item of each list on a line of its own.
	depth = 2
	// anyNumber is more items than any report can hold.
	anyNumber = 1000
)

// MetadataFile is written last, so that its time vouches for the others.
const MetadataFile = "analysis_metadata.json"

// Names lists the files in the order of writing.
var Names = [...]string{
	"dependency_graph.json", "architecture.json", "conventions.json", "technical_debt.json", "test_coverage.json",
	"hybrid_coverage.json", "analysis.json", MetadataFile,
}

// Metadata says when and of what the files were made.
type Metadata struct {
	Timestamp     string `json:"timestamp"`
	DurationMS    int64  `json:"duration_ms"`
	FilesAnalyzed int    `json:"files_analyzed"`
	// Incremental is set when an earlier analysis' results were reused.
	Incremental bool     `json:"incremental"`
	Version     string   `json:"version"`
	Warnings    []string `json:"warnings"`
}

// Analysis is the content of the files.
type Analysis struct {
	Graph        graphReport        `json:"dependency_graph"`
	Architecture architectureReport `json:"architecture"`
	Conventions  conventionsReport  `json:"conventions"`
	Debt         debtReport         `json:"technical_debt"`
	Coverage     coverageReport     `json:"test_coverage"`
	Metadata     Metadata           `json:"metadata"`

	hybrid hybridReport
}

// Build makes all but the Metadata. trends holds those of the files that Gaps returned.
func Build(p *health.Project, violations []health.Violation, debts []health.Debt, trends map[string]Trends) *Analysis {
	layers := layersOf(p)
	a := &Analysis{
		Graph: buildGraph(p, layers), Architecture: buildArchitecture(p, layers, violations),
		Conventions: buildConventions(p),
		Debt:        buildDebt(p, debts), Coverage: buildCoverage(p),
	}
	a.hybrid = buildHybrid(p, a.Coverage, trends)
	return a
}

// Files encodes the analysis, in the order of Names.
func (a *Analysis) Files() (files []safefile.File) {
	for i, part := range [...]any{a.Graph, a.Architecture, a.Conventions, a.Debt, a.Coverage, a.hybrid, a, a.Metadata} {
		levels := depth
		if _, isWhole := part.(*Analysis); isWhole {
			levels++
		}
		files = append(files, safefile.File{Name: Names[i], Data: jsonfile.Encode(part, levels)})
	}
	return files
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// WrittenAt reads the time from the text of the MetadataFile. It is zero if that is damaged.
func WrittenAt(metadata []byte) time.Time {
	var read struct{ Timestamp time.Time }
	_ = json.Unmarshal(metadata, &read)
	return read.Timestamp
}
