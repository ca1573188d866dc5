package render

import (
	"cmp"
	"fmt"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/phase"
)

func edgeHead(e memory.Edge) string {
	return fmt.Sprintf("edge %s [%s, %s]", citesText(e.Cites, " "+e.Relation+" "), e.Confidence, e.Freshness)
}

func edgeText(e memory.Edge) string { return entry("", edgeHead(e)) + entry("  ", e.Context) }

func flowHead(f memory.Flow) string {
	return fmt.Sprintf("flow %s [%s, %s]", f.Name, f.Confidence, f.Freshness)
}

func flowText(f memory.Flow) string {
	text := entry("", flowHead(f)) + entry("  ", f.Description)
	places := f.Cites
	for i, step := range f.Steps {
		line := step.Action
		if step.File != "" {
			line = strings.TrimSuffix(citeText(places[0])+": "+line, ": ")
			places = places[1:]
		}
		text += entry(fmt.Sprintf("  %d. ", i+1), line)
	}
	return text
}

// Learned counts the edges or flows that were stored.
type Learned struct {
	Type string `json:"type"`
	memory.Learned
}

// Text implements Answer.
func (a Learned) Text() string {
	return "stored " + Count(a.Inserted, strings.TrimSuffix(a.Type, "s")) + "\n"
}

// KnownEdges lists the knowledge edges.
type KnownEdges struct {
	Type  string        `json:"type"`
	Edges []memory.Edge `json:"edges"`
}

// Text implements Answer.
func (a KnownEdges) Text() string {
	if len(a.Edges) == 0 {
		return "no edges\n"
	}
	return Found{Edges: a.Edges}.Text()
}

// KnownFlows lists the flows.
type KnownFlows struct {
	Type  string        `json:"type"`
	Flows []memory.Flow `json:"flows"`
}

// Text implements Answer.
func (a KnownFlows) Text() string {
	if len(a.Flows) == 0 {
		return "no flows\n"
	}
	return Found{Flows: a.Flows}.Text()
}

// Transition is the answer of entering a phase or recording its gate.
type Transition memory.Transition

// Text implements Answer.
func (a Transition) Text() string {
	outcome := cmp.Or(a.Event, a.Note)
	if a.Blocked() {
		outcome = "blocked: " + a.Reason
	}
	return entry("", a.Slice+" "+a.Phase+": "+outcome) + entry("missing: ", Paths(a.Missing)) + entry("passes voided: ", strings.Join(a.Voided, ", "))
}

// Blocked implements Verdict.
func (a Transition) Blocked() bool { return a.Reason != "" }

// Reconciled says whether a slice has passed every gate.
type Reconciled struct {
	Slice    string      `json:"slice"`
	Complete bool        `json:"complete"`
	FirstGap *string     `json:"first_gap"`
	Chain    phase.Chain `json:"chain"`
}

// NewReconciled judges a slice's chain.
func NewReconciled(slice string, chain phase.Chain) Reconciled {
	a := Reconciled{Slice: slice, Complete: chain.Passed() == len(chain), Chain: chain}
	if !a.Complete {
		a.FirstGap = &chain[chain.Passed()].Phase
	}
	return a
}

// Text implements Answer.
func (a Reconciled) Text() string {
	text := entry("", a.Slice+": complete")
	if !a.Complete {
		text = entry("", a.Slice+": incomplete; the first gap is "+*a.FirstGap)
	}
	for _, link := range a.Chain {
		text += "  " + link.Phase + ": " + link.Status + "\n"
	}
	return text
}

// Blocked implements Verdict.
func (a Reconciled) Blocked() bool { return !a.Complete }

// SliceEvents is the log of one slice.
type SliceEvents struct {
	Slice        string    `json:"slice"`
	CurrentPhase *string   `json:"current_phase"`
	Events       phase.Log `json:"events"`
}

func phaseName(current *string) string {
	if current == nil {
		return "not started"
	}
	return *current
}

// Text implements Answer.
func (a SliceEvents) Text() string {
	text := entry("", a.Slice+": "+phaseName(a.CurrentPhase))
	for _, e := range a.Events {
		text += entry("  ", e.At+" "+e.Phase+" "+e.Event)
	}
	return text
}

// Slices says how far each slice has come.
type Slices struct {
	Slices []memory.SliceStatus `json:"slices"`
}

func sliceText(s memory.SliceStatus) string {
	return fmt.Sprintf("%s: %s, %d of %d gates passed", s.Slice, phaseName(s.CurrentPhase), s.GatesPassed, len(phase.Names()))
}

// Text implements Answer.
func (a Slices) Text() (text string) {
	for _, s := range a.Slices {
		text += entry("", sliceText(s))
	}
	return cmp.Or(text, "no slices\n")
}
