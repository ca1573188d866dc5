package lang

import "strings"

// A syntax error can end a type too early or too late. Indentation then tells who owns what.

// adopt puts a definition that was thrown out to the top level back into the one around it.
// Otherwise other files would take it for one of their package's names.
func (w *walker) adopt(symbol int, open []indented) {
	name := w.facts.Symbols[symbol].Name
	if len(open) == 0 || open[len(open)-1].symbol < 0 || strings.Contains(name, ".") {
		return
	}
	owner := w.facts.Symbols[open[len(open)-1].symbol]
	if owner.Kind.IsType() || owner.Kind.IsCallable() && w.facts.Symbols[symbol].Kind == Variable {
		w.rename(symbol, qualify(owner.Name, name))
	}
}

// extent is a type, and where the parser took it to end.
type extent struct{ symbol, end int }

// release takes a definition that is not indented out of a type that ran on over it, and ends that
// type at the last of the tokens. types holds those that are not indented either, so far.
func (w *walker) release(symbol int, types map[string]extent, tokens []token) {
	s := &w.facts.Symbols[symbol]
	owner, name := Expr(s.Name).Cut()
	if outer, ok := types[string(owner)]; ok && w.spans[symbol].start < outer.end {
		if w.rename(symbol, name); s.Kind == Method {
			s.Kind = Function
		}
		if at := &w.spans[outer.symbol]; at.end == outer.end {
			at.end = max(at.start, int(tokens[len(tokens)-1].end))
			w.facts.Symbols[outer.symbol].EndLine = max(w.facts.Symbols[outer.symbol].Line, w.lastLine(*at))
		}
	}
	if s.Kind.IsType() {
		types[s.Name] = extent{symbol, w.spans[symbol].end}
	}
}

// rename renames a symbol's members with it.
func (w *walker) rename(symbol int, name string) {
	symbols := w.facts.Symbols
	old := symbols[symbol].Name
	for i := symbol; i < len(symbols) && (i == symbol || strings.HasPrefix(symbols[i].Name, old+".")); i++ {
		symbols[i].Name = strings.Clone(name + symbols[i].Name[len(old):])
	}
}
