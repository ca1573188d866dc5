package lang

import "strings"

// hideEmptyCollections writes a number for the expression "[]", which the grammar predates.
func hideEmptyCollections(text string) string {
	p := patch{text: text}
	for at := range p.find("[]") {
		if endsInAny(strings.TrimRight(text[:at], blanks), "=", "=>", "(", ",", ":", "??", " ?", " return", "\treturn") {
			p.put(at, "00")
		}
	}
	return p.String()
}

// deepestCondition bounds how often the same text is gone over.
const deepestCondition = 16

// condition is an "#if" with its other directives, "#endif" last.
type condition struct {
	directives []span
	// splits is set if some branch is only a part of a statement or declaration.
	splits bool
}

// hideConditions leaves only the first branch of each "#if" that cuts through a statement or declaration.
// The grammar reads the other kind, with all its branches.
func hideConditions(text string) string {
	if !strings.Contains(text, "#if") {
		return text
	}
	var open []condition
	p := patch{text: text}
	at := 0
	// between is set while the code so far ends between two statements, and fresh right after a directive.
	between := true
	fresh := false
	inComment := false
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(strings.TrimSpace(line), " //")
		here := span{at, at + len(line)}
		top := len(open) - 1
		at = here.end
		switch {
		case inComment || strings.HasPrefix(code, "/*"):
			inComment = !strings.Contains(line, "*/")
		case code == "" || strings.HasPrefix(code, "//"):
		case len(open) > deepestCondition:
			return text
		case strings.HasPrefix(code, "#if"):
			open = append(open, condition{[]span{here}, !between})
			fresh = true
		case top >= 0 && (strings.HasPrefix(code, "#el") || strings.HasPrefix(code, "#endif")):
			c := &open[top]
			branch := text[c.directives[len(c.directives)-1].end:here.start]
			c.splits = c.splits || !between || strings.Count(branch, "{") != strings.Count(branch, "}")
			c.directives = append(c.directives, here)
			fresh = true
			if strings.HasPrefix(code, "#endif") {
				c.hide(&p)
				open = open[:top]
			}
		case code[0] != '#':
			if fresh && top >= 0 && continuesStatement(code) {
				open[top].splits = true
			}
			between = endsInAny(strings.TrimSpace(code), ";", "{", "}")
			fresh = false
		}
	}
	return p.String()
}

func continuesStatement(code string) bool {
	switch word := code[:len(code)-len(strings.TrimLeftFunc(code, isNamePart))]; word {
	case "else", "case", "default", "catch", "finally", "get", "set":
		return true
	}
	return code[0] == '{' || strings.HasSuffix(code, ",")
}

func (c *condition) hide(p *patch) {
	if c.splits {
		first := c.directives[0]
		rest := c.directives[1].start
		p.blank(first.start, first.end-first.start)
		p.blank(rest, c.directives[len(c.directives)-1].end-rest)
	}
}
