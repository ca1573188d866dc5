package c

import (
	"slices"
	"strings"
	"sync"

	. "cairn/internal/source/lang/walk"
)

// repair stands in for the preprocessor, in a file that does not parse as it is. It keeps one branch of each "#if"
// that cuts through a statement, and blanks the macros that stand where the grammar allows no name.
func repair(text string) string {
	text = HideSplitConditions(withoutComments(text))
	r := repairer{Patch: Patch{Text: text}, tokens: tokensOf(text)}
	r.declarations()
	for i := 1; i+2 < len(r.tokens); i++ {
		switch before, t, next := r.tokens[i-1], r.tokens[i], r.tokens[i+1]; {
		case t.isMacro() && r.isAttribute(i):
			r.blank(i, i)
		// The grammar lacks these two: "(unsigned(x) << 1)", and a parameter's "= {}".
		case t.text == "unsigned" && before.text == "(" && next.text == "(":
			r.blank(i, i)
		case t.text == "{" && before.text == "=" && next.text == "}":
			r.Put(t.at, "0")
			r.blank(i+1, i+1)
		}
	}
	return r.String()
}

type repairer struct {
	Patch
	tokens []token
}

type wordClass uint8

const (
	plainWord wordClass = iota
	// A specifier, such as "static", is no type by itself.
	specifier
	builtinType
	statementWord
)

var wordClasses = sync.OnceValue(func() map[string]wordClass {
	classes := map[string]wordClass{}
	for class, words := range map[wordClass]string{
		specifier: `static extern inline const constexpr consteval volatile virtual explicit friend typedef mutable
			struct class union enum template typename register thread_local noexcept throw override final alignas
			requires using namespace __inline __forceinline __declspec __restrict restrict static_assert`,
		builtinType:   "void int char short long unsigned signed float double bool auto decltype size_t",
		statementWord: "if else for while do switch case default return goto break continue sizeof catch try",
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	return classes
})

func (t token) class() wordClass { return wordClasses()[t.text] }

// isName reports whether a token is a word that is neither the language's nor a macro.
func (t token) isName() bool { return t.isWord() && t.class() == plainWord && !t.isMacro() }

// blank blanks the tokens from first to last, and not the directives between them.
func (r *repairer) blank(first, last int) {
	for _, t := range r.tokens[first : last+1] {
		r.Blank(t.at, len(t.text))
	}
}

// isAttribute reports whether the words around a macro leave it no place, as in "char* RESTRICT name".
func (r *repairer) isAttribute(i int) bool {
	before, next, after := r.tokens[i-1], r.tokens[i+1], r.tokens[i+2]
	switch {
	case next.class() == builtinType || next.class() == statementWord || before.text == "if":
		return true
	case before.text == "*" && next.isName():
		return true
	case before.text == "(" && next.text == "*" && after.isWord() && r.tokens[i+3].text == ")":
		return r.tokens[i+4].text == "(" // "(CALLBACK *name)(...)"
	case before.text == "(" || before.text == ",":
		return next.text == "const" && after.class() == builtinType ||
			next.isName() && (after.isName() || after.text == "*")
	}
	return (next.text == "," || next.text == ")") && before.isName() && i > 1 &&
		(r.tokens[i-2].text == "*" || r.tokens[i-2].class() == builtinType || r.tokens[i-2].isName())
}

// declarations goes through the file, its namespaces and its classes, one declaration's head at a time.
func (r *repairer) declarations() {
	classes := []string{""}
	for i := 0; i < len(r.tokens)-1; i++ {
		if r.unwrap(i) {
			continue
		}
		h := r.headAt(i)
		i = h.end
		inner, holdsDeclarations := r.repairHead(h, classes[len(classes)-1])
		switch end := r.tokens[i].text; {
		case end == "{" && holdsDeclarations:
			classes = append(classes, inner)
		case end == "{":
			i = r.body(i)
		case end == "}" && len(classes) > 1:
			classes = classes[:len(classes)-1]
		}
	}
}

// unwrap takes the macro off "UNUSED(static int name(void))", and reports whether there is one.
func (r *repairer) unwrap(i int) bool {
	closer := r.tokens[i+1].closer
	if !r.tokens[i].isMacro() || closer == 0 || r.tokens[closer-1].text != ")" || !r.tokens[i+3].isWord() ||
		r.tokens[i+2].class() != specifier && r.tokens[i+2].class() != builtinType {
		return false
	}
	r.blank(i, i+1)
	r.blank(closer, closer)
	r.tokens[i+1].closer = 0
	return true
}

// body ends each macro that is a statement without a semicolon, or a loop's head. It returns the closing brace.
func (r *repairer) body(i int) int {
	for depth := 0; i < len(r.tokens)-1; i++ {
		switch t := r.tokens[i]; {
		case t.text == "{":
			depth++
		case t.text == "}":
			if depth--; depth == 0 {
				return i
			}
		case !t.isWord() || t.class() != plainWord || !slices.Contains([]string{"", ";", "{", "}"}, r.tokens[i-1].text):
		case t.isMacro() && r.tokens[i+1].text == "{":
			r.blank(i, i)
		case r.tokens[i+1].text == "(" && r.tokens[i+1].closer > 0:
			closer := r.tokens[i+1].closer
			last, next := r.tokens[closer], r.tokens[closer+1]
			if next.text == "{" && r.tokens[i+2].text == "." {
				r.blank(i, closer) // "CATCH(...)"
			} else if next.at > last.end() && (next.text == "{" || t.isMacro() && (next.isWord() || next.text == "}")) {
				r.Put(last.end(), ";")
			}
		}
	}
	return i
}
