package metrics

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cairn/internal/analysis/health/jsonfile"
	"cairn/internal/base/charset"
)

// formatVersion changes only if an older Cairn would damage the file by writing it.
const formatVersion = 1

// Snapshot is one entry of the history.
type Snapshot struct {
	Metrics   Metrics `json:"metrics"`
	Iteration int     `json:"iteration"`
	Commit    string  `json:"commit_sha"`
	Timestamp string  `json:"timestamp"`

	// line is the entry as it is stored, with any keys that this version does not know.
	line []byte
}

// History is every measurement, oldest first.
type History struct {
	Snapshots []Snapshot `json:"snapshots"`
	Trends    Trends     `json:"trends"`

	// others holds the top-level keys of other programs.
	others map[string]json.RawMessage
	seen   map[string]bool
}

// ParseHistory reads a history in the present form or one of Prodigy's. From a file that git has
// merged, by union or with conflict markers, it takes the entries of both sides.
func ParseHistory(name string, data []byte) (*History, error) {
	h := &History{Snapshots: []Snapshot{}, others: map[string]json.RawMessage{}, seen: map[string]bool{}}
	text, _ := charset.Decode(data)
	if text == nil && len(data) > 0 {
		return nil, fmt.Errorf("%s is not text; restore it from git, or move it away", name)
	}
	text = bytes.TrimSpace(text)
	var err error
	line := 1
	if json.Valid(text) {
		err = h.readWhole(text)
	} else {
		line, err = h.readLines(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w; fix it, or restore it from git", name, line, err)
	}
	h.settle()
	return h, nil
}

func (h *History) readWhole(text []byte) error {
	var entries []json.RawMessage
	if json.Unmarshal(text, &entries) != nil {
		var top map[string]json.RawMessage
		if json.Unmarshal(text, &top) != nil || top["snapshots"] == nil ||
			json.Unmarshal(top["snapshots"], &entries) != nil {
			return errors.New("expected an object with a list of snapshots")
		}
		if err := h.keepOthers(top); err != nil {
			return err
		}
	}
	for i, entry := range entries {
		if err := h.read(entry); err != nil {
			return fmt.Errorf("snapshot %d: %w", i+1, err)
		}
	}
	return nil
}

func (h *History) keepOthers(top map[string]json.RawMessage) error {
	var version int
	if json.Unmarshal(top["version"], &version) == nil && version > formatVersion {
		return fmt.Errorf("format %d needs a newer Cairn", version)
	}
	maps.Copy(h.others, top)
	for _, own := range [...]string{"snapshots", "trends", "format", "version"} {
		delete(h.others, own)
	}
	return nil
}

// readLines relies on Encode's layout, and fails at any line that it would have to drop.
func (h *History) readLines(text []byte) (number int, err error) {
	for line := range bytes.Lines(text) {
		number++
		line = bytes.Trim(line, " \t\r\n,")
		var top map[string]json.RawMessage
		switch {
		case len(bytes.Trim(line, "{}[]")) == 0 || string(line) == `"snapshots":`:
		case len(line) >= 7 && bytes.ContainsAny(line[:1], "<=>|") && bytes.Count(line[:7], line[:1]) == 7:
		case line[0] == '{':
			err = h.read(line)
		case json.Unmarshal(slices.Concat([]byte("{"), line, []byte("}")), &top) == nil &&
			!bytes.HasPrefix(text, []byte("[")) && bytes.Contains(text, []byte(formatName)):
			err = h.keepOthers(top)
		default:
			err = errors.New("malformed JSON")
		}
		if err != nil {
			return number, err
		}
	}
	return number, nil
}

// read takes a snapshot, or bare metrics.
func (h *History) read(entry []byte) error {
	var stored struct {
		Snapshot
		Metrics json.RawMessage `json:"metrics"`
	}
	if err := json.Unmarshal(entry, &stored); err != nil {
		return err
	}
	s := stored.Snapshot
	s.line = jsonfile.Line(json.RawMessage(entry))
	if stored.Metrics == nil {
		stored.Metrics = entry
		s.line = jsonfile.Line(map[string]any{
			"metrics": stored.Metrics, "iteration": 0, "commit_sha": "", "timestamp": s.Timestamp,
		})
	}
	var err error
	s.Metrics, err = Parse(stored.Metrics)
	if err == nil && !h.seen[string(s.line)] {
		s.Timestamp = cmp.Or(s.Timestamp, s.Metrics.Timestamp)
		h.seen[string(s.line)] = true
		h.Snapshots = append(h.Snapshots, s)
	}
	return err
}

func (h *History) settle() {
	slices.SortStableFunc(h.Snapshots, func(a, b Snapshot) int { return timeOf(a).Compare(timeOf(b)) })
	if n := len(h.Snapshots); n > 1 {
		h.Trends = Compare(h.Snapshots[n-2].Metrics, h.Snapshots[n-1].Metrics)
	}
}

// Adopt keeps a current.json that another program wrote, unless the history has it.
func (h *History) Adopt(current []byte) {
	m, err := Parse(current)
	if err != nil || m.Omitted != nil || m.Timestamp == "" {
		return
	}
	if !slices.ContainsFunc(h.Snapshots, func(s Snapshot) bool { return s.Metrics.Timestamp == m.Timestamp }) {
		h.append(m, "")
	}
}

// Add appends a measurement if a metric differs from the last one's, and sets its velocity either way.
func (h *History) Add(m *Metrics, commit string) (added bool) {
	series := make([]Metrics, len(h.Snapshots))
	for i, s := range h.Snapshots {
		series[i] = s.Metrics
	}
	added = len(series) == 0 || !sameMetrics(series[len(series)-1], *m)
	if added {
		series = append(series, *m)
	}
	m.Velocity = velocity(series)
	if m.Velocity == nil {
		m.Unavailable["improvement_velocity"] = "it needs two measurements that differ"
	}
	if added {
		h.append(*m, commit)
	}
	return added
}

// append leaves out the lists, which would make the file grow by kilobytes a commit.
func (h *History) append(m Metrics, commit string) {
	m.Complexity.ByFile = map[string]FileComplexity{}
	m.Hotspots = []Hotspot{}
	m.Unavailable = nil
	m.Omitted = nil
	s := Snapshot{Metrics: m, Iteration: len(h.Snapshots) + 1, Commit: commit, Timestamp: m.Timestamp}
	s.line = jsonfile.Line(s)
	h.Snapshots = append(h.Snapshots, s)
	h.settle()
}

const formatName = "cairn-metrics-history"

// Encode writes one snapshot to a line, with the commas in front, so that git's union merge of two
// branches' additions is still JSON. The lines that never change keep git from taking the trends
// and the snapshots for one conflict.
func (h *History) Encode() []byte {
	out := fmt.Appendf(nil, "{\n\"trends\": %s,\n\"format\": %q,\n\"version\": %d,\n",
		jsonfile.Line(h.Trends), formatName, formatVersion)
	for _, key := range slices.Sorted(maps.Keys(h.others)) {
		out = fmt.Appendf(out, "%s: %s,\n", jsonfile.Line(key), jsonfile.Line(h.others[key]))
	}
	out = append(out, "\"snapshots\":\n[\n"...)
	for i, s := range h.Snapshots {
		out = fmt.Appendf(out, "%c%s\n", " ,"[min(i, 1)], s.line)
	}
	return append(out, "]\n}\n"...)
}
