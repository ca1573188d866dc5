package lang

import "strings"

// meter measures the function being walked. Outside functions it measures nothing.
type meter struct {
	// measuring is one more than the function's index in Facts.Functions, or 0.
	measuring int
	// nesting is the level that cognitive complexity charges for; closures raise it too.
	nesting int
	// operator is the last logical operator of the condition being walked.
	operator string
}

// startFunction begins a Measure. The caller puts the returned meter back when the function ends.
func (c *collector) startFunction(name string, s span) (outer meter) {
	outer = c.meter
	c.facts.Functions = append(c.facts.Functions, Measure{
		Name: strings.Clone(name), Line: c.line(s.start), EndLine: c.codeEnd(s), Cyclomatic: 1,
	})
	c.meter = meter{measuring: len(c.facts.Functions)}
	return outer
}

// measure returns the function being measured, or one that is thrown away.
func (c *collector) measure() *Measure {
	if c.measuring == 0 {
		return &c.discarded
	}
	return &c.facts.Functions[c.measuring-1]
}

// path counts one more way through the function.
func (c *collector) path() { c.measure().Cyclomatic++ }

// jump counts a break in the flow that costs the same at any depth, such as "else" or "goto".
func (c *collector) jump() { c.measure().Cognitive++ }

// structure counts a branch or loop, which costs more the deeper it is.
func (c *collector) structure() {
	m := c.measure()
	m.Cognitive += 1 + c.nesting
	m.Nesting = max(m.Nesting, c.nesting+1)
}

// logical counts "and" or "or". A run of the same operator is read as one.
func (c *collector) logical(operator string) {
	c.path()
	if operator != c.operator {
		c.jump()
	}
	c.operator = operator
}

func (c *collector) parameter(typed bool) {
	m := c.measure()
	m.Params++
	if typed {
		m.TypedParams++
	}
}

func (c *collector) idiom(i Idiom) { c.facts.Idioms[i]++ }
