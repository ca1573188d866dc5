package web

import (
	"slices"
	"strings"

	"cairn/internal/source/lang/walk"
)

// token is one of the file's, with its partner if it opens a bracket or a block.
type token struct {
	text     string
	line     int
	isString bool
	closer   int
	// signsBefore counts the earlier tokens that hint at HTTP.
	signsBefore int
}

// span is a run of tokens, without the one at to.
type span struct{ from, to int }

func (s span) isEmpty() bool { return s.from >= s.to }

// step is one name of a chain such as "a.b(c).d", and the arguments of its call.
type step struct {
	name   string
	line   int
	called bool
	// args are the arguments without a name, and named the others.
	args  []span
	named []item
	// block is Ruby's, or Kotlin's last lambda.
	block span
}

// item is a part of a list, after its key if it has one.
type item struct {
	key string
	span
}

func (s step) arg(n int) span {
	if n < 0 || n >= len(s.args) {
		return span{}
	}
	return s.args[n]
}

// padding is the number of empty tokens on each side, so that a look at a token's neighbours needs no check.
const padding = 3

func tokensOf(c *walk.Collector, style *Style) []token {
	tokens := make([]token, padding, len(c.Tokens)+2*padding)
	var open []int
	for _, t := range c.Tokens {
		if t.Start == t.End {
			continue
		}
		next := token{text: c.Text[t.Start:t.End], line: c.Line(int(t.Start)), isString: t.IsString()}
		last := &tokens[len(tokens)-1]
		switch text := next.text; {
		case next.isString:
		case last.text == "$":
			last.text = c.Text[t.Start-1 : t.End] // PHP's variable is one name.
			continue
		case text == "(" || text == "[" || text == "{" || style.BareCalls && opensBlock(*last, next):
			open = append(open, len(tokens))
		case len(open) > 0 && (text == ")" || text == "]" || text == "}" || style.BareCalls && text == "end"):
			tokens[open[len(open)-1]].closer = len(tokens)
			open = open[:len(open)-1]
		}
		tokens = append(tokens, next)
	}
	return append(tokens, make([]token, padding)...)
}

// opensBlock reports whether a word of Ruby needs an "end", or a list of symbols its bracket.
func opensBlock(before, t token) bool {
	switch t.text {
	case "do", "%i[", "%i(":
		return true
	case "if", "unless", "case", "begin", "while", "until", "def", "class", "module":
		return before.line < t.line || before.text == "="
	}
	return false
}

func (t token) isName() bool {
	return !t.isString && t.text != "" && walk.IsWordByte(t.text[0]) && !walk.IsDigit(t.text[0])
}

func (t token) isSymbol() bool { return len(t.text) > 1 && t.text[0] == ':' && t.text != "::" }

func (r *reader) joinsNames(at int) bool {
	text := r.tokens[at].text
	return text == "::" || text == "->" || text == "?." || text == "." && r.style.Join != "."
}

// split cuts a run at each separator outside brackets.
func (r *reader) split(s span, separator string) (parts []span) {
	start := s.from
	for at := s.from; at < s.to; at = max(at, r.tokens[at].closer) + 1 {
		if r.tokens[at].text == separator {
			parts = append(parts, span{start, at})
			start = at + 1
		}
	}
	if start < s.to {
		parts = append(parts, span{start, s.to})
	}
	return parts
}

func (r *reader) items(s span) (items []item) {
	for _, part := range r.split(s, ",") {
		first, next := r.tokens[part.from], r.tokens[part.from+1].text
		// In JavaScript, "=>" follows a closure's parameter.
		if part.to-part.from > 2 && (next == "=" || next == ":" || next == "=>" && !first.isName()) {
			items = append(items, item{r.word(span{part.from, part.from + 1}), span{part.from + 2, part.to}})
		} else {
			items = append(items, item{span: part})
		}
	}
	return items
}

// members returns the items of an object or a list, or false if the run is not one.
func (r *reader) members(s span) ([]item, bool) {
	if first := r.tokens[s.from]; !s.isEmpty() && first.closer == s.to-1 && (first.text == "{" || first.text == "[") {
		return r.items(span{s.from + 1, s.to - 1}), true
	}
	return nil, false
}

// elements returns the items of a list, or else the one value.
func (r *reader) elements(s span) (spans []span) {
	if r.tokens[s.from].text == "[" && r.tokens[s.from+1].text == "]" && s.from+3 < s.to {
		s.from += 3 // Go's "[]string"
	}
	items, ok := r.members(s)
	if !ok && !s.isEmpty() {
		return []span{s}
	}
	for _, i := range items {
		spans = append(spans, i.span)
	}
	return spans
}

// option finds a call's named argument, or the member of an object among its arguments.
func (r *reader) option(s step, keys ...string) span {
	items := s.named
	for _, arg := range s.args {
		members, _ := r.members(arg)
		items = append(slices.Clip(items), members...)
	}
	return valueOf(items, keys...)
}

func valueOf(items []item, keys ...string) span {
	for _, i := range items {
		if slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, i.key) }) {
			return i.span
		}
	}
	return span{}
}

// word returns the text of a string or a symbol, or else the last name in a run.
func (r *reader) word(s span) string {
	if s.isEmpty() {
		return ""
	}
	last := r.tokens[s.to-1]
	if last.isString {
		_, content := walk.SplitString(last.text)
		return content
	}
	return strings.TrimPrefix(last.text, ":")
}

// words is word for each item of a list, which may be Ruby's "%i[a b]".
func (r *reader) words(s span) (words []string) {
	if text := r.tokens[s.from].text; !s.isEmpty() && len(text) > 2 && text[0] == '%' {
		words = strings.Fields(strings.Trim(text[2:], "[]()"))
		for _, t := range r.tokens[s.from+1 : s.to] {
			if t.isName() || t.isString {
				words = append(words, t.text)
			}
		}
		return words
	}
	for _, element := range r.elements(s) {
		words = append(words, r.word(element))
	}
	return words
}

// chain reads the names and calls from a token on, and returns the token after them.
func (r *reader) chain(at, limit int) (steps []step, end int) {
	for r.tokens[at].isName() && at < limit {
		s := step{name: r.tokens[at].text, line: r.tokens[at].line}
		at = r.afterTypeArguments(at + 1)
		next := r.tokens[at]
		switch {
		case next.text == "(" && next.closer > 0:
			r.setArguments(&s, span{at + 1, next.closer})
			at = next.closer + 1
		case r.style.BareCalls && next.line == s.line &&
			(next.isString || next.isSymbol() || next.isName() && r.tokens[at+1].text == ":"):
			end := r.lineEnd(at, limit)
			r.setArguments(&s, span{at, end})
			at = end
		}
		if next := r.tokens[at]; r.style.BareCalls && next.closer > 0 && (next.text == "do" || next.text == "{") {
			s.called = true
			s.block = span{at + 1, next.closer}
			at = next.closer + 1
		}
		steps = append(steps, s)
		if !r.joinsNames(at) || !r.tokens[at+1].isName() {
			break
		}
		at++
	}
	return steps, at
}

func (r *reader) setArguments(s *step, list span) {
	s.called = true
	for _, i := range r.items(list) {
		if i.key == "" {
			s.args = append(s.args, i.span)
		} else {
			s.named = append(s.named, i)
		}
	}
}

// afterTypeArguments skips "<T>" or "::<T>" before a call's arguments.
func (r *reader) afterTypeArguments(start int) int {
	const longest = 40
	at := start
	if r.tokens[at].text == "::" {
		at++
	}
	for depth := 0; at < min(start+longest, len(r.tokens)-padding) && (depth > 0 || r.tokens[at].text == "<"); at++ {
		if text := r.tokens[at].text; text == "<" {
			depth++
		} else if text == ">" {
			if depth--; depth == 0 && r.tokens[at+1].text == "(" {
				return at + 1
			}
		}
	}
	return start
}

// lineEnd returns the end of a value that stops with its line, unless a bracket or an operator carries it on.
func (r *reader) lineEnd(at, limit int) int {
	for at < limit {
		at = max(at, r.tokens[at].closer) + 1
		last, next := r.tokens[at-1], r.tokens[at]
		carriesOn := walk.EndsInAny(last.text, ",", "+", ".", "=>", "||", "??") || r.joinsNames(at)
		if next.line > last.line && !carriesOn || next.text == ";" ||
			r.style.BareCalls && (next.text == "do" || next.text == "if" || next.text == "unless") {
			break
		}
	}
	return min(at, limit)
}

// closure returns the first parameter of a function that is written in place, or false if the run is not one.
func (r *reader) closure(s span) (parameter string, ok bool) {
	at := s.from
	for at < s.to && walk.HasWord("async static move", r.tokens[at].text) {
		at++
	}
	first := r.tokens[at]
	switch {
	case at >= s.to:
		return "", false
	case first.isName() && r.tokens[at+1].text == "=>":
		return first.text, true
	case first.text == "(" && first.closer > 0:
		next := r.tokens[first.closer+1].text
		return r.tokens[at+1].text, next == "=>" || next == ":"
	}
	return r.tokens[at+2].text, walk.HasWord("func function fn lambda | ||", first.text)
}
