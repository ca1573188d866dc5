package phase

import (
	"cmp"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/phase"
	"cairn/internal/project/render"
)

// Transition is the result of entering a phase or recording its gate.
type Transition memory.Transition

// Text implements render.Result.
func (a Transition) Text() string {
	outcome := cmp.Or(a.Event, a.Note)
	if a.Blocked() {
		outcome = "blocked: " + a.Reason
	}
	return render.Entry("", a.Slice+" "+a.Phase+": "+outcome) + render.Entry("missing: ", render.Paths(a.Missing)) +
		render.Entry("passes voided: ", strings.Join(a.Voided, ", "))
}

// Blocked implements render.Verdict.
func (a Transition) Blocked() bool { return a.Reason != "" }

// Reconciled says whether a slice has passed every gate.
type Reconciled struct {
	Slice    string      `json:"slice"`
	Complete bool        `json:"complete"`
	FirstGap *string     `json:"first_gap"`
	Chain    phase.Chain `json:"chain"`
}

// newReconciled judges a slice's chain.
func newReconciled(slice string, chain phase.Chain) Reconciled {
	a := Reconciled{Slice: slice, Complete: chain.Passed() == len(chain), Chain: chain}
	if !a.Complete {
		a.FirstGap = &chain[chain.Passed()].Phase
	}
	return a
}

// Text implements render.Result.
func (a Reconciled) Text() string {
	text := render.Entry("", a.Slice+": complete")
	if !a.Complete {
		text = render.Entry("", a.Slice+": incomplete; the first gap is "+*a.FirstGap)
	}
	for _, link := range a.Chain {
		text += "  " + link.Phase + ": " + link.Status + "\n"
	}
	return text
}

// Blocked implements render.Verdict.
func (a Reconciled) Blocked() bool { return !a.Complete }

// SliceEvents is the log of one slice.
type SliceEvents struct {
	Slice        string    `json:"slice"`
	CurrentPhase *string   `json:"current_phase"`
	Events       phase.Log `json:"events"`
}

// Text implements render.Result.
func (a SliceEvents) Text() string {
	text := render.Entry("", a.Slice+": "+render.PhaseName(a.CurrentPhase))
	for _, e := range a.Events {
		text += render.Entry("  ", e.At+" "+e.Phase+" "+e.Event)
	}
	return text
}

// Slices says how far each slice has come.
type Slices struct {
	Slices []memory.SliceStatus `json:"slices"`
}

// Text implements render.Result.
func (a Slices) Text() (text string) {
	for _, s := range a.Slices {
		text += render.Entry("", render.SliceText(s))
	}
	return cmp.Or(text, "no slices\n")
}
