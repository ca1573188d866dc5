package workflow

import (
	"fmt"
	"strconv"
	"strings"
)

// Variables maps names such as ARG and review.spec to their values.
type Variables map[string]string

func inName(r rune) bool { return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' }

// reference reads the $NAME or ${name} that text starts with. Its length is 0 if there is none.
func reference(text string) (name string, length int) {
	if rest, ok := strings.CutPrefix(text, "${"); ok {
		end := strings.IndexFunc(rest, func(r rune) bool { return r != '.' && r != '-' && !inName(r) })
		if end <= 0 || rest[end] != '}' {
			return "", 0
		}
		return rest[:end], end + len("${}")
	}
	if !strings.HasPrefix(text, "$") {
		return "", 0
	}
	end := strings.IndexFunc(text[1:]+" ", func(r rune) bool { return !inName(r) })
	return text[1 : 1+end], 1 + end
}

// expansion reads the shell's ${NAME%.py}, ${NAME:-default} and the like. Its length is 0 if there is none.
func expansion(text string) (name, operator string, length int) {
	rest, ok := strings.CutPrefix(text, "${")
	end := strings.IndexFunc(rest[:min(len(rest), longestName)], func(r rune) bool { return !inName(r) })
	if !ok || end <= 0 {
		return "", "", 0
	}
	for i, depth := end, 1; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return rest[:end], rest[end:i], i + len("${}")
		}
	}
	return "", "", 0
}

const longestName = 100

// outputsIn lists the references to other steps' outputs.
func outputsIn(text string) (names []string) {
	for i := range len(text) {
		if name, _ := reference(text[i:]); strings.Contains(name, ".") && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names
}

// has is true of outputs that have no value yet, too: they are empty.
func (v Variables) has(name string) bool {
	_, ok := v[name]
	return ok || strings.Contains(name, ".")
}

// Expand puts the values into a prompt. A value is never expanded in its turn.
func (v Variables) Expand(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if name, length := reference(text[i:]); length > 0 && v.has(name) {
			out.WriteString(v[name])
			i += length - 1
		} else {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// Bind readies a line for the shell. Each variable becomes a reference to an environment variable,
// which the shell never reads as code; the quoting around it only keeps the value one word.
func (v Variables) Bind(line string) (script string, env []string) {
	var out strings.Builder
	var state quoting
	for i := 0; i < len(line); i++ {
		name, length := reference(line[i:])
		operator := ""
		if length == 0 && state.quote != '\'' {
			name, operator, length = expansion(line[i:])
		}
		if length == 0 || !v.has(name) || state.escaped || state.inDocument && state.literal {
			out.WriteByte(line[i])
			state.step(line, i)
			continue
		}
		carrier := fmt.Sprintf("CAIRN_VALUE_%d", len(env))
		value := v[name]
		if _, err := strconv.Atoi(strings.TrimSpace(value)); err != nil && state.inSum() {
			value = "not a number" // Some shells run what they find in a sum.
		}
		env = append(env, carrier+"="+value)
		carrier += operator
		switch {
		case state.quote == '"' || state.inDocument || state.inSum():
			out.WriteString("${" + carrier + "}")
		case state.quote == '\'':
			out.WriteString(`'"${` + carrier + `}"'`)
		default:
			out.WriteString(`"${` + carrier + `}"`)
		}
		i += length - 1
	}
	return out.String(), env
}

// quoting is where in a shell's quotes a line has come to.
type quoting struct {
	// quote is the open quotation mark, '#' in a comment, or 0.
	quote   byte
	escaped bool
	// closer is the word that ends the here-document that is open, or that opens on the next line.
	closer string
	// literal is set if that word is quoted, so that the shell expands nothing in the document.
	inDocument, literal bool
	brackets            []bracket
}

// bracket is an open round bracket, inside which quoting starts anew.
type bracket struct {
	// outer is the quotation mark that was open before it.
	outer byte
	sum   bool
	// backquote is set for the older form of $( ).
	backquote bool
}

// inSum reports whether the line is inside $(( )).
func (q *quoting) inSum() bool { return len(q.brackets) > 0 && q.brackets[len(q.brackets)-1].sum }

func (q *quoting) inBackquotes() bool {
	return len(q.brackets) > 0 && q.brackets[len(q.brackets)-1].backquote
}

func (q *quoting) open(line string, i int) {
	expands := i > 0 && line[i-1] == '$'
	if q.quote == 0 || q.quote == '"' && expands {
		sum := expands && strings.HasPrefix(line[i:], "((") || !expands && q.inSum()
		q.brackets = append(q.brackets, bracket{outer: q.quote, sum: sum})
		q.quote = 0
	}
}

func (q *quoting) step(line string, i int) {
	switch c := line[i]; {
	case q.escaped:
		q.escaped = false
	case c == '\n' && q.closer != "" && q.quote == 0:
		next, _, _ := strings.Cut(line[i+1:], "\n")
		q.inDocument = strings.TrimSpace(next) != q.closer
		if !q.inDocument {
			q.closer = ""
		}
	case c == '\\' && q.quote != '\'':
		q.escaped = true
	case q.inDocument:
	case c == '(':
		q.open(line, i)
	case c == '`' && q.inBackquotes(), c == ')' && q.quote == 0 && len(q.brackets) > 0 && !q.inBackquotes():
		last := len(q.brackets) - 1
		q.quote = q.brackets[last].outer
		q.brackets = q.brackets[:last]
	case c == '`' && (q.quote == 0 || q.quote == '"'):
		q.brackets = append(q.brackets, bracket{outer: q.quote, backquote: true})
		q.quote = 0
	case q.quote != 0:
		if c == q.quote && c != '#' || c == '\n' && q.quote == '#' {
			q.quote = 0
		}
	case c == '"' || c == '\'' || c == '#' && (i == 0 || line[i-1] <= ' '):
		q.quote = c
	case strings.HasPrefix(line[i:], "<<") && !q.inSum():
		if fields := strings.Fields(strings.TrimLeft(line[i:], "<-")); len(fields) > 0 {
			q.closer = strings.Trim(fields[0], `"'\`)
			q.literal = q.closer != fields[0]
		}
	}
}
