package knowledge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The values of Confidence.
const (
	Validated = "validated"
	Inferred  = "inferred"
)

// Relations lists the relations that an edge may have.
func Relations() []string {
	return []string{"calls", "extends", "implements", "triggers", "reads", "writes", "validates", "delegates"}
}

// Validate checks an edge as it was given, and fills in its defaults.
func (e *Edge) Validate() error {
	if e.SourceFile == "" || e.TargetFile == "" || e.Relation == "" {
		return errors.New("source_file, target_file and relation are required")
	}
	e.Relation = strings.ToLower(strings.TrimSpace(e.Relation))
	if !slices.Contains(Relations(), e.Relation) {
		return fmt.Errorf("unknown relation %q; use one of %s", e.Relation, strings.Join(Relations(), ", "))
	}
	return e.validate()
}

// Validate checks a flow as it was given, and fills in its defaults.
func (f *Flow) Validate() error {
	if strings.TrimSpace(f.Name) == "" || len(f.Steps) == 0 {
		return errors.New("flow_name and steps, a list of {file, symbol, action}, are required")
	}
	for i, step := range f.Steps {
		if step.File == "" && (step.Symbol != "" || step.Action == "") {
			return fmt.Errorf("step %d needs a file", i+1)
		}
	}
	return f.validate()
}

func (c *Common) validate() error {
	c.Confidence = cmp.Or(strings.ToLower(strings.TrimSpace(c.Confidence)), Validated)
	if c.Confidence != Validated && c.Confidence != Inferred {
		return fmt.Errorf("unknown confidence %q; use %s or %s", c.Confidence, Validated, Inferred)
	}
	return nil
}

// ParseSteps reads steps that nobody checked. One of another shape is kept as an action.
func ParseSteps(text string) (steps []Step) {
	var list []json.RawMessage
	if json.Unmarshal([]byte(text), &list) != nil || len(list) == 0 {
		return []Step{{Action: text}}
	}
	for _, raw := range list {
		var step Step
		if json.Unmarshal(raw, &step) != nil || step == (Step{}) {
			step.Action = strings.Trim(string(raw), `"`)
		}
		steps = append(steps, step)
	}
	return steps
}
