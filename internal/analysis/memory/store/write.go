package store

import (
	"bytes"

	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
	"cairn/internal/analysis/memory/merge"
)

// Shown returns the bytes that an editor starts from: the document's, or its template's if it is absent.
func (s *Store) Shown(kind document.Kind) ([]byte, error) {
	data, err := s.Raw(kind)
	if data == nil && err == nil {
		data = []byte(kind.Template)
	}
	return data, err
}

// Written is the outcome of a Write. With conflicts nothing was written, and Hash is the present one.
type Written struct {
	Hash      string           `json:"hash"`
	Merged    bool             `json:"merged"`
	Conflicts []merge.Conflict `json:"conflicts"`
}

// Write replaces a document with text that was edited from the state with the hash base, merging in
// whatever others have written since. prepare may change the text, and is given that state's.
func (tx Tx) Write(kind document.Kind, base, text string, prepare func(text, from string) string) (Written, error) {
	old, err := tx.current(kind)
	if err != nil {
		return Written{}, err
	}
	present := old
	if present == nil {
		present = []byte(kind.Template)
	}
	from, err := tx.baseText(kind, base, present)
	if err != nil {
		return Written{}, err
	}
	if from == nil {
		return Written{Hash: Hash(present), Conflicts: []merge.Conflict{{
			Section: "the document has changed, and no version of it has the hash " + base,
		}}}, nil
	}
	fromText, _ := md.Text(from)
	next := md.Like(present, prepare(text, fromText))
	result := Written{Merged: !bytes.Equal(from, present)}
	if result.Merged {
		theirs, _ := tx.resolve(kind, present)
		from, _ = tx.resolve(kind, from)
		// The file is "ours" to the merge, so that what was written first stays first.
		next, result.Conflicts = merge.Merge(from, theirs, next, merge.Strict)
		if len(result.Conflicts) > 0 {
			return Written{Hash: Hash(present), Conflicts: result.Conflicts}, nil
		}
	}
	if bytes.Equal(next, old) {
		return Written{Hash: Hash(old), Merged: result.Merged}, tx.accept(kind, old)
	}
	next, err = tx.saveCompacted(kind, old, next)
	result.Hash = Hash(next)
	return result, err
}

// accept versions a text as it stands, after which it no longer counts as cut short.
func (tx Tx) accept(kind document.Kind, text []byte) error {
	versions, err := tx.versions(kind)
	if err == nil && (len(versions) == 0 || versions[0].Hash != Hash(text)) {
		_, err = tx.addVersion(kind, versions, text, tx.Agent, tx.Session)
	}
	return err
}

func (tx Tx) baseText(kind document.Kind, hash string, present []byte) ([]byte, error) {
	for _, text := range [][]byte{present, []byte(kind.Template), {}} {
		if names(hash, Hash(text)) {
			return text, nil
		}
	}
	if text, err := tx.find(kind, hash); text != nil || err != nil {
		return text, err
	}
	if text := tx.History.Committed(tx.Path(kind.Path)); names(hash, Hash(text)) {
		return text, nil
	}
	return nil, nil
}
