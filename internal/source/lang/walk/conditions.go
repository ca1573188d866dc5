package walk

import "strings"

// deepestCondition bounds how often the same text is gone over.
const deepestCondition = 16

// condition is an "#if" with its other directives, "#endif" last.
type condition struct {
	directives []Span
	// splits is set if some branch is only a part of a statement or declaration.
	splits bool
}

// HideSplitConditions leaves only the first branch of each "#if" that cuts through a statement or declaration.
// The grammars read the other kind, with all its branches.
func HideSplitConditions(text string) string {
	if !strings.Contains(text, "#if") {
		return text
	}
	var open []condition
	p := Patch{Text: text}
	at := 0
	// between is set while the code so far ends between two statements, and fresh right after a directive.
	between := true
	fresh := false
	inComment := false
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(strings.TrimSpace(line), " //")
		here := Span{Start: at, End: at + len(line)}
		top := len(open) - 1
		at = here.End
		switch {
		case inComment || strings.HasPrefix(code, "/*"):
			inComment = !strings.Contains(line, "*/")
		case code == "" || strings.HasPrefix(code, "//"):
		case len(open) > deepestCondition:
			return text
		case strings.HasPrefix(code, "#if"):
			open = append(open, condition{[]Span{here}, !between})
			fresh = true
		case top >= 0 && (strings.HasPrefix(code, "#el") || strings.HasPrefix(code, "#endif")):
			c := &open[top]
			branch := text[c.directives[len(c.directives)-1].End:here.Start]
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
			between = EndsInAny(strings.TrimSpace(code), ";", "{", "}", "public:", "protected:", "private:")
			fresh = false
		}
	}
	return p.String()
}

func continuesStatement(code string) bool {
	switch word := code[:len(code)-len(strings.TrimLeftFunc(code, IsNamePart))]; word {
	case "else", "case", "default", "catch", "finally", "get", "set":
		return true
	}
	return code[0] == '{' || strings.HasSuffix(code, ",") && strings.Count(code, "(") == strings.Count(code, ")")
}

func (c *condition) hide(p *Patch) {
	if c.splits {
		first := c.directives[0]
		rest := c.directives[1].Start
		p.Blank(first.Start, first.End-first.Start)
		p.Blank(rest, c.directives[len(c.directives)-1].End-rest)
	}
}
