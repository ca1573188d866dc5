package walk

import (
	"strings"

	"cairn/internal/source/lang/facts"
)

// Meter measures the function being walked. Outside functions it measures nothing.
type Meter struct {
	// Measuring is one more than the function's index in Facts.Functions, or 0.
	Measuring int
	// Nesting is the level that cognitive complexity charges for; closures raise it too.
	Nesting int
	// Operator is the last logical operator of the condition being walked.
	Operator string
}

// StartFunction begins a Measure. The caller puts the returned meter back when the function ends.
func (c *Collector) StartFunction(name string, s Span) (outer Meter) {
	outer = c.Meter
	c.Facts.Functions = append(c.Facts.Functions, facts.Measure{
		Name: strings.Clone(name), Line: c.Line(s.Start), EndLine: c.codeEnd(s), Cyclomatic: 1,
	})
	c.Meter = Meter{Measuring: len(c.Facts.Functions)}
	return outer
}

// Measure returns the function being measured, or one that is thrown away.
func (c *Collector) Measure() *facts.Measure {
	if c.Measuring == 0 {
		return &c.discarded
	}
	return &c.Facts.Functions[c.Measuring-1]
}

// CountPath counts one more way through the function.
func (c *Collector) CountPath() { c.Measure().Cyclomatic++ }

// CountJump counts a break in the flow that costs the same at any depth, such as "else" or "goto".
func (c *Collector) CountJump() { c.Measure().Cognitive++ }

// CountStructure counts a branch or loop, which costs more the deeper it is.
func (c *Collector) CountStructure() {
	m := c.Measure()
	m.Cognitive += 1 + c.Nesting
	m.Nesting = max(m.Nesting, c.Nesting+1)
}

// CountLogical counts "and" or "or". A run of the same operator is read as one.
func (c *Collector) CountLogical(operator string) {
	c.CountPath()
	if operator != c.Operator {
		c.CountJump()
	}
	c.Operator = operator
}

// CountParameter counts one of the function being measured.
func (c *Collector) CountParameter(typed bool) {
	m := c.Measure()
	m.Params++
	if typed {
		m.TypedParams++
	}
}

// CountIdiom counts one use in the file.
func (c *Collector) CountIdiom(i facts.Idiom) { c.Facts.Idioms[i]++ }
