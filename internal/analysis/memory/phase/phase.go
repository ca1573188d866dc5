// Package phase guards the order plan, execute, validate, deliver. The state of a slice of work is
// replayed from a log that only grows. It works on parsed text, and touches no disk.
package phase

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
)

// Names lists the phases in order.
func Names() []string { return []string{"plan", "execute", "validate", "deliver"} }

// The events of the log.
const (
	Enter = "enter"
	Pass  = "gate-pass"
	Fail  = "gate-fail"
)

// Event is one entry of the log.
type Event struct {
	Phase string `json:"phase"`
	Event string `json:"event"`
	At    string `json:"at"`

	ID      string `json:"-"`
	Slice   string `json:"-"`
	Session string `json:"-"`
	// Outputs and Detail are JSON, or empty.
	Outputs string `json:"-"`
	Detail  string `json:"-"`
	time    time.Time
}

// Output is a file that a phase was to produce.
type Output struct {
	Path   string  `json:"path"`
	Exists bool    `json:"exists"`
	Hash   *string `json:"hash"`
}

// UnmarshalJSON accepts a bare path too.
func (o *Output) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &o.Path)
	}
	var given struct {
		Path string `json:"path"`
	}
	err := json.Unmarshal(data, &given)
	o.Path = given.Path
	return err
}

// Log is the events in order of time, which a merge of two branches need not have kept.
type Log []Event

// Read returns the events in phase-log.md.
func Read(doc *md.Doc) Log {
	var log Log
	var last time.Time
	for _, s := range doc.Sections {
		v := s.Values()
		e := Event{
			strings.ToLower(v["phase"]), strings.ToLower(v["event"]), v["at"], v["id"], v["slice"], v["session"],
			v["outputs"], v["detail"], last,
		}
		if at, ok := document.ParseTime(e.At); ok {
			e.time = at
			last = at
		}
		if e.Slice != "" && slices.Contains(Names(), e.Phase) {
			log = append(log, e)
		}
	}
	slices.SortStableFunc(log, func(a, b Event) int { return a.time.Compare(b.time) })
	return log
}

// Append adds an event to the document.
func Append(doc *md.Doc, e Event) {
	body := ""
	for _, f := range [][2]string{{document.LabelID, e.ID}, {"Slice", e.Slice}, {"Phase", e.Phase}, {"Event", e.Event},
		{"At", e.At},
		{document.LabelSession, e.Session}, {"Outputs", e.Outputs}, {"Detail", e.Detail}} {
		if f[1] != "" {
			body += md.FieldText(f[0], f[1])
		}
	}
	doc.Add(2, md.OneLine(e.Slice)+": "+e.Phase+" "+e.Event, body)
}

// Next returns the time for a new event: now, unless another machine's clock has put the log ahead.
func (l Log) Next(now time.Time) time.Time {
	if n := len(l); n > 0 && l[n-1].time.After(now) {
		return l[n-1].time.Add(time.Millisecond)
	}
	return now
}

// Slices returns the events of each slice, in order of the slices' names.
func (l Log) Slices() []Log {
	bySlice := map[string]int{}
	var logs []Log
	for _, e := range l {
		if _, seen := bySlice[e.Slice]; !seen {
			bySlice[e.Slice] = len(logs)
			logs = append(logs, nil)
		}
		logs[bySlice[e.Slice]] = append(logs[bySlice[e.Slice]], e)
	}
	slices.SortFunc(logs, func(a, b Log) int { return cmp.Compare(a[0].Slice, b[0].Slice) })
	return logs
}

// Of returns the events of one slice.
func (l Log) Of(slice string) Log {
	return slices.DeleteFunc(slices.Clone(l), func(e Event) bool { return e.Slice != slice })
}

// Link is the state of one phase.
type Link struct {
	Phase   string `json:"phase"`
	Entered bool   `json:"entered"`
	Passed  bool   `json:"gate_passed"`
	Failed  bool   `json:"gate_failed"`
	// Status is "ok", "failed", "missing" (entered, with no result that stands) or "not-entered".
	Status string `json:"status"`
}

// Chain is the state of each phase of one slice.
type Chain []Link

// Chain replays the events of one slice. A failure voids the passes of all later phases, since they
// were built on what failed.
func (l Log) Chain() Chain {
	names := Names()
	chain := make(Chain, len(names))
	for _, e := range l {
		i := slices.Index(names, e.Phase)
		switch e.Event {
		case Enter:
			chain[i].Entered = true
		case Pass:
			chain[i].Passed = true
			chain[i].Failed = false
		case Fail:
			for later := i; later < len(chain); later++ {
				chain[later].Passed = false
			}
			chain[i].Failed = true
		}
	}
	for i := range chain {
		link := &chain[i]
		link.Phase = names[i]
		link.Passed = link.Passed && link.Entered && (i == 0 || chain[i-1].Passed)
		switch {
		case link.Passed:
			link.Status = "ok"
		case link.Failed:
			link.Status = "failed"
		case link.Entered:
			link.Status = "missing"
		default:
			link.Status = "not-entered"
		}
	}
	return chain
}

// Passed counts the gates that stand passed; they are always the first ones.
func (c Chain) Passed() int {
	if gap := slices.IndexFunc(c, func(l Link) bool { return !l.Passed }); gap >= 0 {
		return gap
	}
	return len(c)
}

// Current is the first phase that was entered and not passed, else the last one entered, else nil.
func (c Chain) Current() (current *string) {
	for _, link := range c {
		if link.Entered {
			current = &link.Phase
			if !link.Passed {
				break
			}
		}
	}
	return current
}
