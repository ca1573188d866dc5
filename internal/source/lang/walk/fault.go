package walk

import "strings"

// Fault is where a parser first failed.
type Fault struct {
	// Line is 0 if it did not.
	Line int
	// Certain is set if the text cannot be valid code that the grammar does not know.
	Certain bool
}

// faultState is what the scan of a tree with errors notes.
type faultState struct {
	// offset is 1 more than that of the first error, or 0.
	offset int
	// depths counts the open parentheses, square brackets and braces.
	depths [3]int
}

// NoteFault records a syntax error that is certain.
func (c *Collector) NoteFault(offset int) {
	c.fault = faultState{offset: min(offset, len(c.Text)) + 1, depths: [3]int{1}}
}

// noteFaultIn looks at one node of a tree with errors.
func (c *Collector) noteFaultIn(n Node) {
	isPunctuation := n.Kind() == "" && n.IsLeaf()
	isMissing := isPunctuation && n.Start() == n.End()
	if c.fault.offset == 0 && (n.Kind() == "ERROR" || isMissing) {
		c.fault.offset = n.Start() + 1
	}
	if !isPunctuation {
		return
	}
	for i, pair := range []string{"()", "[]", "{}"} {
		c.fault.depths[i] += strings.Count(n.Text(), pair[:1]) - strings.Count(n.Text(), pair[1:])
	}
}

// Fault tells of the first syntax error. Whatever a grammar lacks, the brackets of valid code pair up.
func (c *Collector) Fault() Fault {
	if !c.Facts.Partial {
		return Fault{}
	}
	return Fault{Line: c.Line(max(c.fault.offset-1, 0)), Certain: c.fault.depths != [3]int{}}
}
