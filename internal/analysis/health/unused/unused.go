// Package unused finds private symbols and files whose names occur nowhere else in the project. Whatever a
// framework, a compiler or a lookup at run time may reach is spared, so it misses much and is seldom wrong.
package unused

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"cairn/internal/index"
	"cairn/internal/source/files"
)

// Item is a symbol that nothing uses, or with no Name a whole file.
type Item struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
}

func (i Item) String() string {
	if i.Name == "" {
		return "this file seems unused: nothing imports or names it"
	}
	return i.Name + " seems unused: it is private, and its name occurs nowhere else"
}

// Finder reads one state of an index.
type Finder struct {
	index *index.Index
	// texts holds the files that were read for the folder in hand.
	texts  map[string][]byte
	folder string
}

// New costs nothing until it is asked something.
func New(x *index.Index) *Finder { return &Finder{index: x, texts: map[string][]byte{}} }

// Among returns all that is unused in some files. An unused file stands for its symbols.
func (f *Finder) Among(ctx context.Context, among []*index.File) (found []Item, err error) {
	for _, file := range among {
		items, err := f.File(file)
		if err == nil && items == nil {
			items, err = f.Symbols(file, func(string) bool { return true })
		}
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		found = append(found, items...)
	}
	return found, nil
}

func (f *Finder) text(file *index.File) []byte {
	text, ok := f.texts[file.Path]
	if !ok {
		text = f.index.Text(file)
		f.texts[file.Path] = text
	}
	return text
}

// enter forgets the texts of the last folder, which bounds the memory.
func (f *Finder) enter(file *index.File) {
	if folder := files.Dir(file.Path); folder != f.folder {
		f.folder = folder
		clear(f.texts)
	}
}

// elsewhere reports whether any file but home holds a name. The neighbours are read first, as the likeliest.
func (f *Finder) elsewhere(name string, home *index.File) (bool, error) {
	ids, err := f.index.Mentioning(name)
	all := f.index.Files()
	for _, near := range []bool{true, false} {
		if slices.ContainsFunc(ids, func(id int) bool {
			file := &all[id]
			return file.Path != home.Path && near == (files.Dir(file.Path) == f.folder) && holds(f.text(file), name)
		}) {
			return true, err
		}
	}
	return false, err
}

// holds reports whether a name stands in a text as a whole word.
func holds(text []byte, name string) bool {
	inWord := func(at int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		b := text[at]
		return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
	}
	for from := 0; from < len(text); from++ {
		at := bytes.Index(text[from:], []byte(name))
		if at < 0 {
			break
		}
		from += at
		if !inWord(from-1) && !inWord(from+len(name)) {
			return true
		}
	}
	return false
}
