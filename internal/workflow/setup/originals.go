package setup

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"

	"cairn/internal/base/secret"
)

// Removal cannot tell from a file whether an empty list, or the empty file itself, was there before
// setup. An original records that difference, outside the tracked files.
type original struct {
	// Bare is the hash of what removal gives. Text belongs in the place of its bytes From to To.
	Bare     string
	From, To int
	Text     string
}

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// originals are by the file's whole path.
type originals map[string]original

func (p *plan) readOriginals() (*file, originals, error) {
	root, dir := p.project.Private()
	f, err := (&plan{}).openAt(root, path.Join(dir, "setup.json"))
	all := originals{}
	if err == nil && (json.Unmarshal([]byte(f.before), &all) != nil || all == nil) {
		all = originals{}
	}
	return f, all, err
}

// note records what removal would not give back of a file that setup changes for the first time.
func (all originals) note(f *file) {
	if f.action() == "" || f.without(f.before) != f.before {
		return
	}
	bare := f.without(f.after)
	key := f.root.Path(f.name)
	if delete(all, key); !f.existed || bare == f.before && bare != "" {
		return
	}
	from := 0
	tail := 0
	shorter := min(len(bare), len(f.before))
	for from < shorter && bare[from] == f.before[from] {
		from++
	}
	for tail < shorter-from && bare[len(bare)-1-tail] == f.before[len(f.before)-1-tail] {
		tail++
	}
	text := f.before[from : len(f.before)-tail]
	if _, credentials := secret.Redact(text); len(credentials) == 0 {
		all[key] = original{hash(bare), from, len(bare) - tail, text}
	}
}

// restore completes a removal, unless the user has edited the file since.
func (all originals) restore(f *file) {
	key := f.root.Path(f.name)
	o, ok := all[key]
	if !ok || f.after == f.before {
		return
	}
	if o.Bare == hash(f.after) && 0 <= o.From && o.From <= o.To && o.To <= len(f.after) {
		f.after = f.after[:o.From] + o.Text + f.after[o.To:]
		f.keep = true
	}
	delete(all, key)
}

func (p *plan) saveOriginals(f *file, all originals) error {
	f.after = ""
	if len(all) > 0 {
		data, _ := json.Marshal(all) // Plain fields always encode.
		f.after = string(data)
		if root, dir := p.project.Private(); p.project.Repo == nil {
			if err := root.Ignore(dir); err != nil {
				return err
			}
		}
	}
	return f.save()
}
