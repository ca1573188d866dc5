package memory

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
	"cairn/internal/analysis/memory/phase"
	"cairn/internal/analysis/memory/store"
)

// Transition is the outcome of entering a phase or recording its gate. With a Reason it was refused.
type Transition struct {
	Slice    string   `json:"slice"`
	Phase    string   `json:"phase"`
	Event    string   `json:"event,omitempty"`
	Note     string   `json:"note,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Required string   `json:"required,omitempty"`
	Warning  string   `json:"warning,omitempty"`
	Missing  []string `json:"missing,omitzero"`
	// Voided lists the later phases whose passes a failure took away.
	Voided []string `json:"voided,omitzero"`
}

// transit appends an event if allow, given the slice's chain and the phase's place in it, agrees.
func (m *Memory) transit(
	ctx context.Context, c *cleaner, e phase.Event, allow func(*Transition, phase.Chain, int) (bool, error),
) (Transition, error) {
	e.Slice = c.required("slice", c.line("slice", e.Slice))
	e.Phase = strings.ToLower(e.Phase)
	t := Transition{Slice: e.Slice, Phase: e.Phase}
	at := slices.Index(phase.Names(), e.Phase)
	if at < 0 {
		return t, inputf("unknown phase %q; use one of %s", e.Phase, strings.Join(phase.Names(), ", "))
	}
	if _, err := m.finish(c); err != nil {
		return t, err
	}
	err := m.store.Locked(ctx, func(tx store.Tx) error {
		return tx.Edit(document.Phases, func(doc *md.Doc) error {
			log := phase.Read(doc).Of(e.Slice)
			allowed, err := allow(&t, log.Chain(), at)
			if allowed {
				e.ID = document.NewID("p")
				e.Session = m.store.Session
				e.At = document.Timestamp(log.Next(m.store.Now()))
				phase.Append(doc, e)
				t.Event = e.Event
			}
			return err
		})
	})
	return t, err
}

// inOrder refuses a phase whose predecessor has not passed.
func (t *Transition) inOrder(chain phase.Chain, at int) bool {
	if at > chain.Passed() {
		before := chain[at-1].Phase
		t.Reason = "the gate of " + before + " has not passed"
		t.Required = before + "." + phase.Pass
	}
	return t.Reason == ""
}

// Enter begins a phase of a slice of work.
func (m *Memory) Enter(ctx context.Context, slice, name string) (Transition, error) {
	return m.transit(ctx, &cleaner{}, phase.Event{Slice: slice, Phase: name, Event: phase.Enter},
		func(t *Transition, chain phase.Chain, at int) (bool, error) {
			if t.inOrder(chain, at) && chain[at].Entered {
				t.Note = "already entered"
			}
			return t.Reason == "" && t.Note == "", nil
		})
}

// Gate is the result of a phase.
type Gate struct {
	Slice, Phase string
	// Result is "pass" or "fail".
	Result string
	// Outputs is a JSON list of {path}, and Detail any JSON. Either may be empty.
	Outputs, Detail string
}

// Gate records a phase's result. A pass is refused while an output is missing.
func (m *Memory) Gate(ctx context.Context, g Gate) (Transition, error) {
	e := phase.Event{Slice: g.Slice, Phase: g.Phase, Event: "gate-" + strings.ToLower(g.Result)}
	if e.Event != phase.Pass && e.Event != phase.Fail {
		return Transition{}, inputf("unknown result %q; use pass or fail", g.Result)
	}
	var c cleaner
	var missing []string
	var err error
	e.Detail, err = c.json("detail", g.Detail)
	if err != nil {
		return Transition{}, err
	}
	e.Outputs, missing, err = m.outputs(g.Outputs)
	if err != nil {
		return Transition{}, err
	}
	return m.transit(ctx, &c, e, func(t *Transition, chain phase.Chain, at int) (bool, error) {
		if !chain[at].Entered {
			return false, fmt.Errorf("%s has not entered %s; run `cairn phase enter` first", t.Slice, t.Phase)
		}
		if len(missing) > 0 {
			t.Warning = "some outputs do not exist"
			t.Missing = missing
		}
		if e.Event == phase.Fail {
			for later := at + 1; later < chain.Passed(); later++ {
				t.Voided = append(t.Voided, chain[later].Phase)
			}
		} else if t.inOrder(chain, at) && len(missing) > 0 {
			t.Reason = "a pass needs all its outputs"
		}
		return t.Reason == "", nil
	})
}

// json checks a JSON text, and returns it on one line.
func (c *cleaner) json(name, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		return "", inputf("the %s is not valid JSON: %w", name, err)
	}
	text = c.text(name, compact.String())
	if !json.Valid([]byte(text)) {
		quoted, _ := json.Marshal(text) // Removing a secret broke its syntax, so it is kept as a string.
		text = string(quoted)
	}
	return text, nil
}

func (m *Memory) outputs(given string) (stored string, missing []string, err error) {
	if given == "" {
		return "", nil, nil
	}
	outputs, err := decodeList[phase.Output]("list of outputs", given)
	if err != nil {
		return "", nil, err
	}
	for i := range outputs {
		o := &outputs[i]
		if o.Path == "" {
			return "", nil, inputf("output %d has no path", i+1)
		}
		o.Path, err = m.options.Rel(o.Path)
		if err != nil {
			return "", nil, err
		}
		info, err := m.store.Root.Stat(o.Path)
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, o.Path)
			continue
		}
		o.Exists = true
		if err == nil && !info.IsDir() {
			o.Hash, err = m.hashFile(o.Path)
		}
		if err != nil {
			return "", nil, fmt.Errorf("cannot read the output %s: %w", o.Path, err)
		}
	}
	data, err := json.Marshal(outputs)
	return string(data), missing, err
}

func (m *Memory) hashFile(name string) (*string, error) {
	file, err := m.store.Root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return new(hex.EncodeToString(sum.Sum(nil)[:8])), err
}

// PhaseLog returns the events of one slice.
func (m *Memory) PhaseLog(slice string) (phase.Log, error) {
	log, err := read(m, document.Phases, phase.Read)
	return log.Of(strings.TrimSpace(slice)), err
}

// SliceStatus is how far a slice of work has come.
type SliceStatus struct {
	Slice        string  `json:"slice"`
	CurrentPhase *string `json:"current_phase"`
	GatesPassed  int     `json:"gates_passed"`
	Complete     bool    `json:"complete"`
}

// Slices returns the state of every slice.
func (m *Memory) Slices() (all []SliceStatus, err error) {
	log, err := read(m, document.Phases, phase.Read)
	for _, events := range log.Slices() {
		chain := events.Chain()
		all = append(all, SliceStatus{events[0].Slice, chain.Current(), chain.Passed(), chain.Passed() == len(chain)})
	}
	return all, err
}
