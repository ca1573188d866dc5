package setup

import (
	"cmp"
	"slices"
	"strings"

	"cairn/internal/project/render"
)

// Change is what setup does to one file.
type Change struct {
	Path string `json:"path"`
	// Action is "create", "edit" or "delete".
	Action string `json:"action"`
	// Diff is set in a dry run.
	Diff string `json:"diff,omitempty"`
}

// Result is the result of setup.
type Result struct {
	Clients []string `json:"clients"`
	DryRun  bool     `json:"dry_run"`
	Removed bool     `json:"removed"`
	Changes []Change `json:"changes"`
	// Indexed is how many files the index holds, or 0 if it was not built.
	Indexed int `json:"indexed"`
	// Todo is what the user must still approve or do.
	Todo []string `json:"todo"`
}

// Text implements render.Result.
func (a *Result) Text() (text string) {
	for _, change := range a.Changes {
		text += change.Action + " " + render.Path(change.Path) + "\n" + render.Visible(change.Diff)
	}
	clients := strings.Join(a.Clients, ", ")
	switch {
	case a.Removed && len(a.Changes) == 0:
		text += "nothing to remove\n"
	case len(a.Changes) == 0:
		text += "already set up for " + clients + "\n"
	case a.DryRun:
		text += "dry run: nothing was changed\n"
	case a.Removed:
		text += "removed from " + cmp.Or(clients, "the project") + "; the memory and the index stay\n"
	default:
		text += "set up for " + clients + "\n"
	}
	if a.Indexed > 0 {
		text += "indexed " + render.Count(a.Indexed, "file") + "\n"
	}
	if len(a.Todo) > 0 {
		text += "\nLeft for you:\n" + render.Entries("- ", a.Todo)
	}
	return text
}

// The levels of a Diagnosis.
const (
	levelOK      = "ok"
	levelWarning = "warning"
	levelError   = "fault"
)

// Diagnosis is the result of one of doctor's checks.
type Diagnosis struct {
	Name    string `json:"name"`
	Level   string `json:"level"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Mend repeats Fix under its released key.
	Mend string `json:"mend"`
}

// Checkup is the result of doctor.
type Checkup struct {
	Checks []Diagnosis `json:"checks"`
}

// Add appends a result.
func (a *Checkup) Add(name, level, message, fix string) {
	a.Checks = append(a.Checks, Diagnosis{name, level, message, fix, fix})
}

// Blocked implements render.Verdict.
func (a *Checkup) Blocked() bool {
	return slices.ContainsFunc(a.Checks, func(d Diagnosis) bool { return d.Level == levelError })
}

// Text implements render.Result.
func (a *Checkup) Text() (text string) {
	for _, d := range a.Checks {
		text += render.Entry(d.Level+" "+d.Name+": ", render.Visible(d.Message)) +
			render.Entry("  fix: ", render.Visible(d.Fix))
	}
	return text
}
