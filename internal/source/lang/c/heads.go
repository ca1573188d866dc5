package c

import (
	"slices"

	. "cairn/internal/source/lang/walk"
)

// head is a declaration up to its body or semicolon.
type head struct {
	// parts stop before a value, a second name, a list of bases or an initializer.
	parts []part
	// end indexes the token that ends the head.
	end      int
	hasValue bool
}

// part is a name with its qualifiers, template arguments and parameters, or one other token.
type part struct {
	// token is the last name, which stands at the index own.
	token
	first, own, last int
	// called is set if parameters or arguments follow, and special for a constructor, destructor or operator.
	called, special bool
}

func (p part) isMacro() bool { return p.first == p.own && p.token.isMacro() }

func (p part) isTag() bool { return HasWord("class struct union enum", p.text) }

func (r *repairer) headAt(i int) (h head) {
	done := false
	for ; i < len(r.tokens)-1; i++ {
		t := r.tokens[i]
		switch {
		case t.text == ";" || t.text == "{" || t.text == "}",
			t.text == ":" && i > 0 && HasWord("public private protected signals slots", r.tokens[i-1].text):
			h.end = i
			return h
		case done || t.text == "[" && r.tokens[i+1].text == "[":
			i = max(i, t.closer)
		case t.text == "=" || t.text == "," || t.text == ":" || t.text == "[" || t.text == "->":
			done = true
			h.hasValue = t.text == "="
		default:
			p := r.partAt(i)
			h.parts = append(h.parts, p)
			i = p.last
		}
	}
	h.end = i
	return h
}

func (r *repairer) partAt(i int) part {
	p := part{token: r.tokens[i], first: i, own: i, last: max(i, r.tokens[i].closer)}
	for t := r.tokens[i]; t.isWord() || t.text == "~"; t = r.tokens[i] {
		if t.text == "~" && r.tokens[i+1].isWord() {
			p.special = true
			i++
			continue
		}
		p.special = p.special || i > p.first && t.text == p.text
		p.token, p.own = t, i
		if t.text == "operator" {
			p.special = r.tokens[i+1].isWord()
			p.last = r.operatorEnd(i)
			break
		}
		p.last = r.anglesEnd(i)
		if r.tokens[p.last+1].text != "::" || t.class() != plainWord {
			break
		}
		i = p.last + 2
	}
	// In "type (*name)(...)" the brackets are no parameters.
	if next := r.tokens[p.last+1]; p.isWord() && next.text == "(" && next.closer > 0 &&
		r.tokens[next.closer+1].text != "(" {
		p.called = true
		p.last = next.closer
	}
	return p
}

// operatorEnd returns the last token of the name of an operator.
func (r *repairer) operatorEnd(i int) int {
	const longest = 12
	for end := i + 1; end < min(i+longest, len(r.tokens)-2); end++ {
		if r.tokens[end+1].text == "(" {
			return end
		}
	}
	return i
}

// anglesEnd returns the end of the template arguments after a word, or the word if it has none.
// It takes the arguments off the macros among a template's parameters.
func (r *repairer) anglesEnd(word int) int {
	const longest = 400
	depth := 0
	for i := word + 1; i < min(word+longest, len(r.tokens)-1) && (depth > 0 || i == word+1); i++ {
		switch t := r.tokens[i]; {
		case t.text == "<":
			depth++
		case t.text == ">" && depth == 1:
			return i
		case t.text == ">":
			depth--
		case t.text == ";" || t.text == "{":
			return word
		case t.closer > 0:
			if depth == 1 && r.tokens[word].text == "template" && r.tokens[i-1].isMacro() {
				r.blank(i, t.closer)
			}
			i = t.closer
		}
	}
	return word
}

func (r *repairer) blankMacros(parts []part) {
	for _, p := range parts {
		if p.isMacro() {
			r.blank(p.first, p.last)
		}
	}
}

// repairHead blanks a head's attributes. If the head opens a namespace or class, it says so and names the class.
func (r *repairer) repairHead(h head, class string) (inner string, holdsDeclarations bool) {
	parts := h.parts
	end := r.tokens[h.end].text
	keyword := slices.IndexFunc(parts, func(p part) bool {
		return p.class() == specifier && HasWord("class struct union enum namespace template using typedef", p.text) ||
			p.text[0] == '"'
	})
	if keyword == 1 && parts[0].text == "extern" && parts[1].text == "template" ||
		len(parts) == 1 && parts[0].isMacro() && parts[0].called && end == ";" && r.holdsType(parts[0]) {
		r.blank(parts[0].first, h.end) // Neither defines a name that it spells.
		return "", false
	}
	if keyword > 0 {
		r.blankMacros(parts[:keyword])
		parts = parts[keyword:]
	}
	name := slices.IndexFunc(parts, func(p part) bool { return p.called && !p.isMacro() && p.class() == plainWord })
	switch {
	case len(parts) == 0:
	case end != "{" && end != ";":
		r.blankMacros(parts)
	case name >= 0:
		r.blankAround(parts, name, parts[name].special || parts[name].text == class)
	case end == "{" && keyword >= 0 && !h.hasValue && !parts[len(parts)-1].called:
		return r.repairTypeHead(parts), !slices.ContainsFunc(parts, func(p part) bool { return p.text == "enum" })
	default:
		r.blankAround(parts, declaredName(parts), false)
	}
	return "", false
}

// holdsType reports whether a built-in type is among a macro's arguments, which no expression allows.
func (r *repairer) holdsType(macro part) bool {
	return slices.ContainsFunc(r.tokens[macro.first:macro.last], func(t token) bool { return t.class() == builtinType })
}

// repairTypeHead leaves one name in "class EXPORT Name final", and returns it.
func (r *repairer) repairTypeHead(parts []part) string {
	name := len(parts) - 1
	if parts[name].text == "final" && name > 0 {
		name--
	}
	r.blankMacros(parts[:name])
	return parts[name].text
}

// declaredName finds the name in a head that has no function's in small letters.
func declaredName(parts []part) int {
	name := len(parts) - 1
	for name >= 2 && parts[name].isMacro() && parts[name-1].isName() && !parts[name-2].isMacro() &&
		(parts[name-2].class() != specifier || parts[name].called && name > 2 && !parts[name-2].isTag()) {
		name-- // "int count GUARDED_BY(lock)"
	}
	return name
}

// blankAround blanks the macros on both sides of a declared name, but for one that may be its type.
func (r *repairer) blankAround(parts []part, name int, typeless bool) {
	r.blankMacros(parts[name+1:])
	before := parts[:name]
	typed := slices.ContainsFunc(before, func(p part) bool {
		return p.isWord() && !p.isMacro() && p.class() != specifier
	})
	for i := name - 1; i >= 0 && !typed && !typeless; i-- {
		if p := before[i]; p.isMacro() && p.text != "__attribute__" {
			r.blank(p.own+1, p.last)
			before = slices.Delete(slices.Clone(before), i, i+1)
			break
		}
	}
	r.blankMacros(before)
}
