package render

import (
	"cmp"
	"slices"
	"strings"
)

// Change is what setup does to one file.
type Change struct {
	Path string `json:"path"`
	// Action is "create", "edit" or "delete".
	Action string `json:"action"`
	// Diff is set in a dry run.
	Diff string `json:"diff,omitempty"`
}

// Setup is the answer of setup.
type Setup struct {
	Clients []string `json:"clients"`
	DryRun  bool     `json:"dry_run"`
	Removed bool     `json:"removed"`
	Changes []Change `json:"changes"`
	// Indexed is how many files the index holds, or 0 if it was not built.
	Indexed int `json:"indexed"`
	// Todo is what the user must still approve or do.
	Todo []string `json:"todo"`
}

// Text implements Answer.
func (a *Setup) Text() (text string) {
	for _, change := range a.Changes {
		text += change.Action + " " + Path(change.Path) + "\n" + Visible(change.Diff)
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
		text += "indexed " + Count(a.Indexed, "file") + "\n"
	}
	if len(a.Todo) > 0 {
		text += "\nLeft for you:\n" + entries("- ", a.Todo)
	}
	return text
}

// The levels of a Diagnosis.
const (
	Sound   = "ok"
	Warning = "warning"
	Fault   = "fault"
)

// Diagnosis is the result of one of doctor's checks.
type Diagnosis struct {
	Name    string `json:"name"`
	Level   string `json:"level"`
	Message string `json:"message"`
	Mend    string `json:"mend"`
}

// Doctor is the answer of doctor.
type Doctor struct {
	Checks []Diagnosis `json:"checks"`
}

// Add appends a result.
func (a *Doctor) Add(name, level, message, mend string) {
	a.Checks = append(a.Checks, Diagnosis{name, level, message, mend})
}

// Blocked implements Verdict.
func (a *Doctor) Blocked() bool {
	return slices.ContainsFunc(a.Checks, func(d Diagnosis) bool { return d.Level == Fault })
}

// Text implements Answer.
func (a *Doctor) Text() (text string) {
	for _, d := range a.Checks {
		text += entry(d.Level+" "+d.Name+": ", Visible(d.Message)) + entry("  mend: ", Visible(d.Mend))
	}
	return text
}
