package sql

import (
	"strings"

	"cairn/internal/source/lang/walk"
)

// literalEnd finds the end of a string, or of the rows that follow PostgreSQL's "COPY ... FROM stdin;".
func literalEnd(text string, at int) int {
	const copied = "FROM stdin;"
	if strings.HasSuffix(strings.TrimRight(text[max(0, at-len(copied)-2):at], "\r\n"), copied) {
		return walk.EndAfter(text, at-1, "\n\\.")
	}
	if text[at] != '\'' {
		return 0
	}
	for at++; at < len(text); at++ {
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "''"), strings.HasPrefix(rest, `\\`):
			at++
		// A backslash escapes a quote in MySQL, and may end a string elsewhere.
		case strings.HasPrefix(rest, `\'`) && len(rest) > 2 && !strings.ContainsAny(rest[2:3], ",); \r\n"):
			at++
		case rest[0] == '\'':
			return at + 1
		}
	}
	return len(text)
}

// is reports whether a token is one of some keywords, which are given in capitals with a space around each.
func (r *reader) is(at int, keywords string) bool {
	return r.IsWord(at) && strings.Contains(keywords, " "+strings.ToUpper(r.At(at))+" ")
}

// name reads a name that may have quotes and a schema. It returns the token of its last part, or -1, and the next.
func (r *reader) name(at int) (word, next int) {
	for {
		if quote := r.At(at); quote == `"` || quote == "`" || quote == "[" {
			word, next = at+1, at+3
		} else {
			word, next = at, at+1
		}
		if !r.IsWord(word) {
			return -1, at
		}
		if r.At(next) != "." {
			return word, next
		}
		at = next + 1
	}
}

// statementEnd returns the last token of the statement that starts at one. The body of a function or a trigger
// holds semicolons of its own.
func (r *reader) statementEnd(first int) int {
	quote := ""
	blocks := 0
	for at := first; at < r.Len(); at++ {
		switch word := r.At(at); {
		case word[0] == '$' && len(word) > 1 && strings.HasSuffix(word, "$") && quote == "":
			quote = word
		case word == quote:
			quote = ""
		case quote != "":
		case r.is(at, " BEGIN CASE ") && at > first && !r.is(at-1, " END "):
			blocks++
		case r.is(at, " END ") && !r.is(at+1, " IF LOOP WHILE REPEAT "):
			blocks--
		case word == ";" && blocks <= 0:
			return at
		}
		// Some dialects end a statement without a semicolon.
		next := r.Span(at + 1).Start
		if r.is(at+1, " CREATE ") && r.Text[next-1] == '\n' && quote == "" {
			return at
		}
	}
	return r.Len() - 1
}
