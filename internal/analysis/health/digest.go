package health

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"cairn/internal/analysis/graph"
	"cairn/internal/base/config"
	"cairn/internal/base/varint"
	"cairn/internal/index"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

const (
	flagsBlob  = "health.flags"
	habitsBlob = "health.habits"
)

// The flags of a file.
const (
	// counted is set for a file that is in the habits.
	counted byte = 1 << iota
	// holdsTests is set for a source file with tests inside.
	holdsTests
	reached
	cyclic
	// selfStarting is set for a file with code that runs whenever its package is loaded.
	selfStarting
	// unjudged is set for all files of a project whose tests mostly cannot be followed.
	unjudged

	// ownFlags depend on no other file.
	ownFlags = counted | holdsTests | selfStarting
)

// table holds one byte for each key, and is searched as it is stored: sorted words whose low byte is the value.
type table []byte

func keyOf(path string) uint64 { return xxh3.HashString(path) >> 8 }

func (t table) word(i int) uint64 { return binary.LittleEndian.Uint64(t[8*i:]) }

func (t table) get(key uint64) (byte, bool) {
	at, found := sort.Find(len(t)/8, func(i int) int { return int(int64(key) - int64(t.word(i)>>8)) })
	if !found {
		return 0, false
	}
	return t[8*at], true
}

func tableOf(values map[uint64]byte) (t table) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		t = binary.LittleEndian.AppendUint64(t, key<<8|uint64(values[key]))
	}
	return t
}

// Digest is the little that each sync keeps of the whole project, so that an answer can name risks
// and conventions without an analysis.
type Digest struct {
	Habits Habits
	flags  table
}

// ReadDigest returns the digest of the last sync.
func ReadDigest(x *index.Index) (*Digest, error) {
	flags, err := x.Blob(flagsBlob)
	habits, failure := x.Blob(habitsBlob)
	d := &Digest{Habits: Habits{}, flags: flags}
	if habits != nil && json.Unmarshal(habits, &d.Habits) != nil {
		failure = varint.ErrDamaged
	}
	return d, errors.Join(err, failure)
}

func (d *Digest) has(path string, flag byte) bool {
	flags, _ := d.flags.get(keyOf(path))
	return flags&flag != 0
}

// Risks names what is risky about a file. covered is a CoverageTable, or nil.
func (d *Digest) Risks(
	x *index.Index, path string, churn Churn, covered []byte, settings config.Health,
) ([]string, error) {
	file := x.File(path)
	if !Measured(file, settings) {
		return nil, nil
	}
	var percent *float64
	if value, ok := table(covered).get(versionKey(file)); ok {
		percent = new(float64(value))
	}
	parsed := &facts.Facts{}
	if churn.Changes(path) >= churn.often || percent != nil || !d.has(path, reached|unjudged) {
		var err error
		parsed, err = FactsOf(x, file)
		if err != nil {
			return nil, err
		}
		DropTests(parsed)
	}
	return risks(churn, file, parsed, settings, percent, d.has(path, reached|unjudged), d.has(path, cyclic)), nil
}

func versionKey(file *index.File) uint64 { return keyOf(file.Path) ^ file.Hash>>8 }

// CoverageTable packs each file's percentage for Digest.Risks. An entry holds until its file changes.
func (p *Project) CoverageTable() []byte {
	values := map[uint64]byte{}
	for _, file := range p.Files {
		if percent := file.Percent(); percent != nil && !file.StaleCoverage {
			values[versionKey(file.File)] = byte(*percent)
		}
	}
	return tableOf(values)
}

// FactsOf reads the symbols and measurements of one parsed file.
func FactsOf(x *index.Index, file *index.File) (*facts.Facts, error) {
	data, err := x.EncodedFacts(file)
	if err != nil {
		return nil, err
	}
	return facts.DecodeSections(data, measuredSections)
}

// Derive renews the digest inside a sync, after the graph. It reads only the changed files, and
// goes over the edges only if a change may have moved a file in or out of a cycle or of the tests' reach.
func Derive(x *index.Index, changes *index.Changes) error {
	d, err := ReadDigest(x)
	if err != nil {
		return err
	}
	changed := slices.Concat(changes.Added, changes.Modified, changes.Deleted)
	if changes.Everything {
		d = &Digest{Habits: Habits{}}
		changed = nil
		for _, file := range x.Files() {
			changed = append(changed, file.Path)
		}
	}
	own := map[string]byte{}
	retrace := changes.Everything || len(changes.Deleted) > 0 || len(changes.Lost) > 0 ||
		slices.ContainsFunc(changes.Added, func(path string) bool { return files.Categorize(path) == files.Test })
	for _, path := range changed {
		own[path], err = d.recount(x, path, changes.Before[path])
		if err != nil {
			return err
		}
		before, _ := d.flags.get(keyOf(path))
		if retrace = retrace || before&ownFlags != own[path]; !retrace {
			retrace, err = graph.New(x).ChangesRequests(path, changes.Before[path])
		}
		if err != nil {
			return err
		}
	}
	if retrace || slices.ContainsFunc(changes.Gained, func(edge index.Edge) bool { return d.matters(x, edge) }) {
		if err := d.trace(x, own); err != nil {
			return err
		}
	}
	habits, err := json.Marshal(d.Habits)
	return errors.Join(err, x.SetBlob(habitsBlob, habits))
}

// recount swaps a file's old version in the habits for its new one, and returns the flags that it has by itself.
func (d *Digest) recount(x *index.Index, path string, before []byte) (flags byte, err error) {
	if d.has(path, counted) {
		parsed, err := facts.DecodeSections(before, measuredSections)
		if err != nil {
			return 0, err
		}
		DropTests(parsed)
		d.Habits.Add(path, parsed, -1)
	}
	file := x.File(path)
	if file == nil || !isOwn(file) {
		return 0, nil
	}
	parsed, err := FactsOf(x, file)
	if err != nil {
		return 0, err
	}
	if DropTests(parsed) {
		flags = holdsTests
	}
	if lang.Has(parsed.Language, lang.FolderPackages) &&
		slices.ContainsFunc(parsed.Functions, func(m facts.Measure) bool { return m.Name == "init" }) {
		flags |= selfStarting
	}
	d.Habits.Add(path, parsed, 1)
	return flags | counted, nil
}

// matters reports whether a new edge can change a flag.
func (d *Digest) matters(x *index.Index, edge index.Edge) bool {
	tested := d.has(edge.From, reached) || files.Categorize(edge.From) == files.Test
	if tested && !d.has(edge.To, reached) {
		return true
	}
	if !Binds(edge) || !d.has(edge.From, counted) {
		return false
	}
	// A short search shows that most imports close no cycle.
	const maxFiles = 60
	found := []string{edge.To}
	for i := 0; i < len(found); i++ {
		edges, err := x.EdgesFrom(found[i])
		for _, next := range edges {
			if Binds(next) && !slices.Contains(found, next.To) {
				found = append(found, next.To)
			}
		}
		if err != nil || len(found) > maxFiles || slices.Contains(found, edge.From) {
			return true
		}
	}
	return false
}

// trace stores every file's flags. own holds the new ones of the changed files.
func (d *Digest) trace(x *index.Index, own map[string]byte) error {
	edges, err := x.Edges()
	if err != nil {
		return err
	}
	values := map[uint64]byte{}
	var tests, starters []string
	for _, file := range x.Files() {
		flags, changed := own[file.Path]
		if !changed {
			flags, _ = d.flags.get(keyOf(file.Path))
		}
		flags &= ownFlags
		if flags != 0 {
			values[keyOf(file.Path)] = flags
		}
		if flags&selfStarting != 0 {
			starters = append(starters, file.Path)
		}
		if flags&holdsTests != 0 || file.Category == files.Test && file.IsCode() {
			tests = append(tests, file.Path)
		}
	}
	requests, err := graph.New(x).TestRequests()
	if err != nil {
		return err
	}
	for path := range reach(append(tests, namedByTests(x, tests)...), starters, slices.Concat(edges, requests)) {
		values[keyOf(path)] |= reached
	}
	for _, path := range testedUnseen(x) {
		if _, listed := values[keyOf(path)]; listed {
			values[keyOf(path)] |= unjudged
		}
	}
	if testsAreOpaque(x) {
		for key := range values {
			values[key] |= unjudged
		}
	}
	edges = slices.DeleteFunc(edges, func(e index.Edge) bool {
		return values[keyOf(e.From)]&values[keyOf(e.To)]&counted == 0
	})
	for _, cycle := range Cycles(edges) {
		for _, path := range cycle.Files {
			values[keyOf(path)] |= cyclic
		}
	}
	return x.SetBlob(flagsBlob, tableOf(values))
}
