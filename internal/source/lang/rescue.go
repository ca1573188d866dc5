package lang

import (
	"slices"
	"strings"
)

// rescue adds the definitions that a syntax error hid from the parser. It reads each line's first
// tokens, and takes extent and ownership from indentation.
func (w *walker) rescue() {
	defined := map[int]int{}
	for i, s := range w.facts.Symbols {
		defined[s.Line] = i
	}
	// open holds the definitions around the current line. One that is no symbol has index -1.
	var open []indented
	known := len(w.spans)
	parsed := map[string]extent{}
	for i, t := range w.tokens {
		if t.start == t.end || !w.opensLine(int(t.start)) {
			continue
		}
		line := w.line(int(t.start))
		indent := int(t.start) - w.starts[line-1]
		if first := w.text[t.start]; isCloser(first) || first == '{' || first == '#' && !w.table.bareMethods || strings.HasPrefix(w.text[t.start:], "where") {
			continue
		}
		for ; len(open) > 0 && open[len(open)-1].indent >= indent; open = open[:len(open)-1] {
			w.closeRescued(open[len(open)-1], known, w.tokens[:i])
		}
		if at, ok := defined[line]; ok {
			w.adopt(at, open)
			if indent == 0 {
				w.release(at, parsed, w.tokens[:i])
			}
			open = append(open, indented{at, indent})
		} else if at, ok := w.rescueLine(i, indent, open); ok {
			open = append(open, indented{at, indent})
		}
	}
	for _, d := range open {
		w.closeRescued(d, known, w.tokens)
	}
	w.current = TopLevel
	w.sortSymbols()
}

type indented struct{ symbol, indent int }

// closeRescued ends a rescued symbol at the last of the tokens, and a parsed one that had run
// on over a rescued one.
func (w *walker) closeRescued(d indented, known int, tokens []token) {
	if d.symbol < 0 || len(tokens) == 0 {
		return
	}
	s := &w.spans[d.symbol]
	end := int(tokens[len(tokens)-1].end)
	if d.symbol >= known || s.end > end && w.startsDefinition(len(tokens)) {
		s.end = max(end, s.start)
		symbol := &w.facts.Symbols[d.symbol]
		symbol.EndLine = max(symbol.Line, w.lastLine(*s))
	}
}

func (w *walker) startsDefinition(first int) bool {
	name, _ := w.definitionAt(first)
	return name != ""
}

// definitionAt matches modifiers, a keyword and a name, from a token to the end of its line.
// After a keyword for Method, such as "public", the name is the word before the first bracket.
func (w *walker) definitionAt(first int) (name string, kind Kind) {
	const maxHead = 12
	head := w.tokens[first:min(first+maxHead, len(w.tokens))]
	for i := 0; i+1 < len(head) && w.line(int(head[i+1].start)) == w.line(int(head[0].start)); i++ {
		word := w.text[head[i].start:head[i].end]
		next := w.text[head[i+1].start:head[i+1].end]
		switch found := w.table.keywordKinds[word]; {
		case found == Method:
			kind = Method
		case found != "" && head[i+1].class == wordToken && w.table.keywordKinds[next] == "":
			return next, found
		case kind == Method && next == "(" && head[i].class == wordToken:
			return word, Method
		case word == "=" || head[i].class == stringToken || head[i].class != wordToken && kind != Method && word != "(" && word != ")":
			return "", ""
		}
	}
	return "", ""
}

func (w *walker) isClass(d indented) bool {
	return d.symbol >= 0 && w.facts.Symbols[d.symbol].Kind == Class
}

// methodAt matches modifiers, a name and a bracket, where a class's members stand.
func (w *walker) methodAt(first int) (name string) {
	for _, t := range w.tokens[first:] {
		switch text := w.text[t.start:t.end]; {
		case w.line(int(t.start)) != w.line(int(w.tokens[first].start)):
			return ""
		case text == "(" || text == "<":
			return name
		case hasWord("if for while switch catch return await throw new super", text):
			return ""
		case t.class == wordToken || strings.HasPrefix(text, "#"):
			name = text
		case text != "*":
			return ""
		}
	}
	return ""
}

func hasWord(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func (w *walker) rescueLine(first, indent int, open []indented) (symbol int, ok bool) {
	name, kind := w.definitionAt(first)
	owner := ""
	if name == "" && w.table.bareMethods && len(open) > 0 && w.isClass(open[len(open)-1]) {
		name, kind = w.methodAt(first), Method
		if name == "" {
			return -1, true // some other member, whose lines hold no methods
		}
	}
	switch {
	case name == "":
		return 0, false
	case len(open) > 0:
		outer := open[len(open)-1].symbol
		if outer < 0 || !w.facts.Symbols[outer].Kind.IsType() && w.facts.Symbols[outer].Kind != Module {
			return -1, true // local to a function
		}
		owner = w.facts.Symbols[outer].Name
		if kind == Function {
			kind = Method
		}
	case indent > 0:
		return -1, true
	}
	start := int(w.tokens[first].start)
	end := min(w.starts[w.line(start)], len(w.text))
	body := end
	if brace := strings.IndexByte(w.text[start:end], '{'); brace >= 0 {
		body = start + brace
	}
	w.define(definition{
		name: qualify(owner, name), kind: kind, lead: start, start: start, body: body, end: end,
		exported: w.rescuedIsExported(w.text[start:body], name, kind),
	})
	return w.current, true
}

func (w *walker) rescuedIsExported(head, name string, kind Kind) bool {
	if w.table.functionScope {
		return isPublicInPython(name)
	}
	if kind == Method && w.table.bareMethods {
		return name[0] != '#' && name[0] != '_' && !strings.HasPrefix(head, "private")
	}
	return strings.HasPrefix(head, "export") || strings.HasPrefix(head, "pub")
}

// sortSymbols restores source order, and gives each reference to the innermost symbol on its line.
func (c *collector) sortSymbols() {
	order := make([]int, len(c.spans))
	for i := range order {
		order[i] = i
	}
	byStart := func(a, b int) int { return c.facts.Symbols[a].Line - c.facts.Symbols[b].Line }
	if slices.IsSortedFunc(order, byStart) {
		return
	}
	slices.SortStableFunc(order, byStart)
	symbols := slices.Clone(c.facts.Symbols)
	spans := slices.Clone(c.spans)
	innermost := make([]int, len(c.starts))
	for to, from := range order {
		c.facts.Symbols[to] = symbols[from]
		c.spans[to] = spans[from]
		for line := symbols[from].Line; line <= symbols[from].EndLine; line++ {
			innermost[line] = to + 1
		}
	}
	for i, r := range c.facts.Refs {
		c.facts.Refs[i].From = innermost[r.Line] - 1
	}
}
