package project

import (
	"encoding/json"
	"fmt"
	"path"

	"github.com/zeebo/xxh3"

	"cairn/internal/analysis/health/jsonfile"
	"cairn/internal/base/safefile"
	"cairn/internal/index"
	"cairn/internal/source/lang"
)

// The files of the health's cache. A missing or damaged one is a miss.
const (
	duplicatesCache = "cache/duplicates.json"
	analysisCache   = "cache/analysis.json"
	toolsCache      = "cache/tools.json"
	lintCache       = "cache/lint.json"
	coverageCache   = "cache/coverage.table"
	// runFolder holds what the last run of the project's tools wrote.
	runFolder = "cache/run"
	maxCache  = 64 << 20
)

// healthFile is the path, from the root, of a file in the health's folder.
func (p *Project) healthFile(name string) string { return path.Join(p.Config.Paths.Health, name) }

// HealthFolder makes the health's folder, hidden from git but for the workflow and the metrics' history, and returns its path from the root.
func (p *Project) HealthFolder() (string, error) {
	return p.Config.Paths.Health, safefile.At(p.Root).Ignore(p.Config.Paths.Health, "/workflow.yml", "/metrics/", "/metrics/history.json")
}

func (p *Project) writeHealthFile(name string, data []byte) error {
	if _, err := p.HealthFolder(); err != nil {
		return err
	}
	return safefile.At(p.Root).Write(p.healthFile(name), data)
}

// treeKey names the content of some files, the settings and the program.
func (p *Project) treeKey(counts func(*index.File) bool, more ...any) string {
	hash := xxh3.New()
	_, _ = hash.Write(jsonfile.Line([]any{Version(), lang.Version, p.Config, more}))
	files := p.index.Files()
	for i := range files {
		if counts(&files[i]) {
			_, _ = fmt.Fprintln(hash, files[i].Path, files[i].Hash)
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

type cached struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

func (p *Project) readCache(name, key string, into any) bool {
	var entry cached
	data, err := safefile.At(p.Root).ReadSmall(p.healthFile(name), maxCache)
	return err == nil && json.Unmarshal(data, &entry) == nil && entry.Key == key && json.Unmarshal(entry.Value, into) == nil
}

// writeCache does without the cache where it cannot be written, as in a read-only checkout.
func (p *Project) writeCache(name, key string, value any) {
	_ = p.writeHealthFile(name, jsonfile.Line(cached{key, jsonfile.Line(value)}))
}
