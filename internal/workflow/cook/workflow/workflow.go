// Package workflow reads the file that says what a run of cook does.
package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cairn/internal/base/config"
	"cairn/internal/base/suggest"
)

// DefaultTimeout bounds a step, the setup and the verify command, unless the workflow says otherwise.
const DefaultTimeout = 30 * time.Minute

// Builtin is the workflow of a project that has none.
const Builtin = `name: Review, implement, lint
steps:
  - name: Review
    command: /prodigy-code-review
  - name: Implement
    command: /prodigy-implement-spec
  - name: Lint
    command: /prodigy-lint
`

// Workflow is a checked workflow.
type Workflow struct {
	Name  string
	Steps []*Step
	// Setup runs once. Verify runs after it, unless SkipFirstVerify, and after each iteration; ""
	// stands for the project's tests.
	Setup, Verify                        string
	NoVerify, SkipFirstVerify, SkipCheck bool
	// Agent names a preset.
	Agent         string
	MaxIterations int
	Timeout       time.Duration
	Env           map[string]string
}

// Step is one prompt for the agent, or one line for the shell.
type Step struct {
	Name, ID      string
	Prompt, Shell string
	// MustChange makes it a failure to change nothing.
	MustChange, ContinueOnError bool
	// Capture keeps what it prints as $CAPTURED_OUTPUT.
	Capture bool
	// FailAnyway makes the step fail even when its OnFailure succeeded.
	FailAnyway bool
	Retries    int
	Timeout    time.Duration
	Env        map[string]string
	// Outputs maps a name to the pattern of the file, written by the step, whose path is its value.
	Outputs              map[string]string
	OnFailure, OnSuccess *Step
	// Refresh asks for a new analysis before the step, and MaxAge for one if the last is older.
	Refresh bool
	MaxAge  time.Duration

	line int
}

// Text is what the step runs.
func (s *Step) Text() string { return s.Prompt + s.Shell }

// All returns the steps with their handlers, each after the step that it belongs to.
func (w *Workflow) All() (all []*Step) {
	var add func(*Step)
	add = func(s *Step) {
		if s != nil {
			all = append(all, s)
			add(s.OnFailure)
			add(s.OnSuccess)
		}
	}
	for _, step := range w.Steps {
		add(step)
	}
	return all
}

// Parse reads a workflow in the specification's form or in any of the original tool's.
func Parse(name string, data []byte) (*Workflow, error) {
	// Decoding into any also refuses runaway aliases, which the steps, decoded one by one, would not.
	var shape any
	var file fileForm
	err := config.DecodeYAML(name, data, &shape)
	if _, bare := shape.([]any); err == nil && bare {
		err = config.DecodeYAML(name, data, &file.Commands)
	} else if err == nil {
		err = config.DecodeYAML(name, data, &file)
	}
	if err != nil {
		return nil, err
	}
	if file.Workflow != nil {
		file.Workflow.Name = cmp.Or(file.Workflow.Name, file.Name)
		file = *file.Workflow
	}
	w, err := file.workflow()
	if err == nil {
		err = w.checkVariables()
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	w.Name = cmp.Or(w.Name, name)
	return w, nil
}

// checkVariables refuses a ${step.name} that no earlier step gives.
func (w *Workflow) checkVariables() error {
	known := map[string]bool{"shell.output": true}
	for _, step := range w.All() {
		for _, name := range outputsIn(step.Text()) {
			if !known[name] {
				hint := cmp.Or(suggest.Hint(name, slices.Collect(maps.Keys(known))),
					"; give an earlier step that id and that output")
				return fmt.Errorf("%d: no earlier step gives ${%s}%s", step.line, name, hint)
			}
		}
		if step.ID == "" && len(step.Outputs) > 0 {
			return fmt.Errorf("%d: the step has outputs but no id; give it one", step.line)
		}
		known[step.ID+".output"] = true
		for name := range step.Outputs {
			known[step.ID+"."+name] = true
		}
	}
	return nil
}

// SlashCommand splits a prompt such as "/prodigy-lint src" into its name and arguments.
func SlashCommand(prompt string) (name, arguments string, ok bool) {
	rest, ok := strings.CutPrefix(prompt, "/")
	end := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '-' && r != ':' && !inName(r) })
	if !ok || end == 0 || end < len(rest) && rest[end] > ' ' {
		return "", "", false
	}
	return rest[:end], strings.TrimSpace(rest[end:]), true
}
