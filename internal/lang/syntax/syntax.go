// Package syntax hides tree-sitter: it parses text in one cgo call and returns a flat, read-only tree.
package syntax

// #include "flatten.h"
import "C"

import (
	"errors"
	"sync"
	"time"
	"unsafe"
)

// The reasons for which a parse is given up.
var (
	ErrTimeout = errors.New("out of time")
	ErrTooBig  = errors.New("out of memory")
)

// Limits bound one parse.
type Limits struct {
	Time  time.Duration
	Bytes int
}

// Tree is a parsed text. It must be closed, and its nodes are invalid after that.
type Tree struct {
	// HasError is set when the parser had to skip or invent tokens.
	HasError bool

	grammar *Grammar
	text    string
	nodes   []C.FlatNode
	arena   *C.Arena
}

// idle holds the arenas not in use. There are never more than the parses that ran at once.
var idle struct {
	sync.Mutex
	arenas []*C.Arena
}

var installAllocator = sync.OnceFunc(func() { C.arena_install() })

func takeArena() *C.Arena {
	installAllocator()
	idle.Lock()
	defer idle.Unlock()
	last := len(idle.arenas) - 1
	if last < 0 {
		return C.arena_new()
	}
	arena := idle.arenas[last]
	idle.arenas = idle.arenas[:last]
	return arena
}

// Parse parses text. It is safe for concurrent use.
func (g *Grammar) Parse(text string, limits Limits) (*Tree, error) {
	return g.ParsePart(text, 0, len(text), limits)
}

// ParsePart parses text[start:end] as if it were a file. The nodes' offsets are those in text.
func (g *Grammar) ParsePart(text string, start, end int, limits Limits) (*Tree, error) {
	tree := &Tree{grammar: g, text: text, arena: takeArena()}
	text = text[start:end]
	flat := C.flat_parse(tree.arena, g.language, (*C.char)(unsafe.Pointer(unsafe.StringData(text))),
		C.uint32_t(len(text)), C.uint64_t(limits.Time.Microseconds()), C.size_t(limits.Bytes))
	if flat.status != C.FLAT_OK {
		tree.Close()
		if flat.status == C.FLAT_TIMEOUT {
			return nil, ErrTimeout
		}
		return nil, ErrTooBig
	}
	tree.nodes = unsafe.Slice(flat.nodes, flat.count)
	for i := 1; start > 0 && i < len(tree.nodes); i++ {
		tree.nodes[i].start += C.uint32_t(start)
		tree.nodes[i].end += C.uint32_t(start)
	}
	tree.HasError = flat.has_error != 0
	return tree, nil
}

// Close gives the tree's memory back.
func (t *Tree) Close() {
	t.nodes = nil
	C.arena_reset(t.arena)
	idle.Lock()
	defer idle.Unlock()
	idle.arenas = append(idle.arenas, t.arena)
}

// Root returns the node that spans the text.
func (t *Tree) Root() Node { return Node{t, 1} }
