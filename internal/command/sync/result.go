package sync

import (
	"fmt"
	"math"
	"strings"

	"cairn/internal/project/render"
)

// listedFiles is how many files the text of a report on the index names; its JSON has all.
const listedFiles = 10

func writeSome[T any](out *strings.Builder, items []T, line func(T) string) {
	for _, item := range items[:min(len(items), listedFiles)] {
		out.WriteString("  " + line(item) + "\n")
	}
	if len(items) > listedFiles {
		fmt.Fprintf(out, "  and %d more (--json lists all)\n", len(items)-listedFiles)
	}
}

func writeSkipped(out *strings.Builder, skipped []render.Skipped) {
	if len(skipped) > 0 {
		fmt.Fprintf(out, "skipped %s:\n", render.Count(len(skipped), "file"))
		writeSome(out, skipped, func(s render.Skipped) string { return render.Path(s.Path) + ": " + s.Reason })
	}
}

// Init is the result of init.
type Init struct {
	// FilesScanned counts files and their folders; Files counts the files alone.
	FilesScanned int              `json:"files_scanned"`
	DBPath       string           `json:"db_path"`
	Files        int              `json:"files"`
	Categories   map[string]int   `json:"categories"`
	Symbols      int              `json:"symbols"`
	TreeOnly     bool             `json:"tree_only"`
	Skipped      []render.Skipped `json:"skipped"`
}

// Text implements render.Result.
func (a *Init) Text() string {
	var out strings.Builder
	var parts []string
	for _, category := range []string{"source", "test", "config", "doc", "asset", "other"} {
		if n := a.Categories[category]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, category))
		}
	}
	switch files := render.Count(a.Files, "file") + " (" + strings.Join(parts, ", ") + ")"; {
	case a.Files == 0:
		out.WriteString("no files yet: the folder is empty, or git ignores all of it\n")
	case a.TreeOnly:
		fmt.Fprintf(&out, "listed %s; the first query will parse them\n", files)
	default:
		fmt.Fprintf(&out, "indexed %s with %s\n", files, render.Count(a.Symbols, "symbol"))
	}
	fmt.Fprintf(&out, "index: %s\n", render.Path(a.DBPath))
	writeSkipped(&out, a.Skipped)
	return out.String()
}

// Sync is the result of sync.
type Sync struct {
	Added    int              `json:"added"`
	Modified int              `json:"modified"`
	Deleted  int              `json:"deleted"`
	Skipped  []render.Skipped `json:"skipped"`
}

// Text implements render.Result.
func (a *Sync) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%d added, %d modified, %d deleted\n", a.Added, a.Modified, a.Deleted)
	writeSkipped(&out, a.Skipped)
	return out.String()
}

// Validation is the result of validate.
type Validation struct {
	Consistent   int      `json:"consistent"`
	Stale        int      `json:"stale"`
	Deleted      int      `json:"deleted"`
	StaleFiles   []string `json:"stale_files"`
	DeletedFiles []string `json:"deleted_files"`
}

// Text implements render.Result.
func (a *Validation) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%d consistent, %d stale, %d deleted\n", a.Consistent, a.Stale, a.Deleted)
	writeSome(&out, a.StaleFiles, func(file string) string { return "stale: " + render.Path(file) })
	writeSome(&out, a.DeletedFiles, func(file string) string { return "deleted: " + render.Path(file) })
	return out.String()
}

// StaleCheck is the result of stale-check.
type StaleCheck struct {
	Sampled        int     `json:"sampled"`
	StaleInSample  int     `json:"stale_in_sample"`
	StaleRatio     float64 `json:"stale_ratio"`
	Recommendation string  `json:"recommendation"`
	Total          int     `json:"total"`
}

// newStaleCheck recommends a sync when more than a fifth of the sample is stale.
func newStaleCheck(total, sampled, stale int) *StaleCheck {
	answer := &StaleCheck{Sampled: sampled, StaleInSample: stale, Recommendation: "empty", Total: total}
	if sampled > 0 {
		answer.StaleRatio = math.Round(100*float64(stale)/float64(sampled)) / 100
		answer.Recommendation = "ok"
	}
	if 5*stale > sampled {
		answer.Recommendation = "sync"
	}
	return answer
}

// Text implements render.Result.
func (a *StaleCheck) Text() string {
	if a.Sampled == 0 {
		return "empty: the index holds no files; run cairn sync\n"
	}
	return fmt.Sprintf("%s: %d of %s stale\n", a.Recommendation, a.StaleInSample,
		render.Count(a.Sampled, "sampled file"))
}
