package treesitter

// #include <stdint.h>
// uint32_t ts_language_field_count(const void *);
// const char *ts_language_field_name_for_id(const void *, uint16_t);
import "C"

import (
	"slices"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"
)

// Python is tree-sitter's grammar, with the quick parser in front of it.
var Python = sync.OnceValue(func() *Grammar { return Load(python.GetLanguage)().withQuick(parsePython) })

// Grammar is one language's parse tables and the names of its nodes.
type Grammar struct {
	language unsafe.Pointer
	kinds    []string
	fields   []string
	// quick is a faster parser that is tried first, and builds nodes by these numbers. Most grammars have none.
	quick             func(*Grammar, string) *Tree
	kindIDs, fieldIDs map[string]uint16
}

func (g *Grammar) withQuick(parse func(*Grammar, string) *Tree) *Grammar {
	numbered := func(names []string) map[string]uint16 {
		ids := make(map[string]uint16, len(names))
		for id, name := range slices.Backward(names) {
			ids[name] = uint16(id)
		}
		return ids
	}
	g.quick = parse
	g.kindIDs = numbered(g.kinds)
	g.fieldIDs = numbered(g.fields)
	return g
}

// Kinds returns the node kinds by Node.KindID. Keywords and punctuation have the kind "".
func (g *Grammar) Kinds() []string { return g.kinds }

// Load makes a grammar of a tree-sitter binding, when the result is first called.
func Load(get func() *sitter.Language) func() *Grammar {
	return sync.OnceValue(func() *Grammar {
		language := get()
		// The binding's Language is a struct of one field, the C pointer, which it does not export.
		g := &Grammar{language: *(*unsafe.Pointer)(unsafe.Pointer(language))}
		g.kinds = make([]string, language.SymbolCount(), language.SymbolCount()+1)
		for id := range g.kinds {
			if language.SymbolType(sitter.Symbol(id)) == sitter.SymbolTypeRegular {
				g.kinds[id] = language.SymbolName(sitter.Symbol(id))
			}
		}
		g.kinds = append(g.kinds, "ERROR")
		g.fields = make([]string, C.ts_language_field_count(g.language)+1)
		for id := 1; id < len(g.fields); id++ {
			g.fields[id] = C.GoString(C.ts_language_field_name_for_id(g.language, C.uint16_t(id)))
		}
		return g
	})
}
