package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bmatcuk/doublestar/v4"
)

// maxRetries keeps a slip of the keyboard from becoming a night of agent runs.
const maxRetries = 20

// fileForm is a workflow as it is written.
type fileForm struct {
	Name          string            `yaml:"name"`
	Description   string            `yaml:"description"`
	Steps         []stepForm        `yaml:"steps"`
	Commands      []stepForm        `yaml:"commands"`
	Workflow      *fileForm         `yaml:"workflow"`
	MaxIterations int               `yaml:"max_iterations"`
	Setup         string            `yaml:"setup"`
	Verify        string            `yaml:"verify"`
	VerifyFirst   *bool             `yaml:"verify_first"`
	Check         *bool             `yaml:"check"`
	Agent         string            `yaml:"agent"`
	Timeout       string            `yaml:"timeout"`
	Env           map[string]string `yaml:"env"`
}

// stepForm is a step as it is written: a line of text, or keys.
type stepForm struct {
	Name            string            `yaml:"name"`
	Description     string            `yaml:"description"`
	ID              string            `yaml:"id"`
	Command         string            `yaml:"command"`
	Claude          string            `yaml:"claude"`
	Shell           string            `yaml:"shell"`
	Args            []string          `yaml:"args"`
	Options         map[string]string `yaml:"options"`
	CommitRequired  *bool             `yaml:"commit_required"`
	ContinueOnError bool              `yaml:"continue_on_error"`
	CaptureOutput   bool              `yaml:"capture_output"`
	Retries         int               `yaml:"retries"`
	MaxAttempts     int               `yaml:"max_attempts"`
	FailWorkflow    bool              `yaml:"fail_workflow"`
	Timeout         string            `yaml:"timeout"`
	Env             map[string]string `yaml:"env"`
	OnFailure       *stepForm         `yaml:"on_failure"`
	OnSuccess       *stepForm         `yaml:"on_success"`
	Metadata        struct {
		Retries         int               `yaml:"retries"`
		Timeout         string            `yaml:"timeout"`
		ContinueOnError bool              `yaml:"continue_on_error"`
		Env             map[string]string `yaml:"env"`
		CommitRequired  *bool             `yaml:"commit_required"`
	} `yaml:"metadata"`
	Outputs map[string]struct {
		FilePattern string `yaml:"file_pattern"`
	} `yaml:"outputs"`
	Analysis struct {
		ForceRefresh bool `yaml:"force_refresh"`
		MaxCacheAge  int  `yaml:"max_cache_age"`
	} `yaml:"analysis"`

	line int
}

// UnmarshalYAML takes both forms, and notes the line for errors.
func (f *stepForm) UnmarshalYAML(node *yaml.Node) error {
	f.line = node.Line
	if node.Kind == yaml.ScalarNode {
		err := node.Decode(&f.Command)
		if first, _, _ := strings.Cut(f.Command, " "); strings.Contains(first, "-") {
			f.Command = "/" + strings.TrimPrefix(f.Command, "/")
		}
		return err
	}
	type keys stepForm
	return node.Decode((*keys)(f))
}

func (f *fileForm) workflow() (*Workflow, error) {
	w := &Workflow{
		Name: strings.TrimSpace(f.Name), Setup: strings.TrimSpace(f.Setup), Verify: strings.TrimSpace(f.Verify),
		Agent:           strings.ToLower(strings.TrimSpace(f.Agent)),
		SkipFirstVerify: f.VerifyFirst != nil && !*f.VerifyFirst, SkipCheck: f.Check != nil &&
			!*f.Check, MaxIterations: f.MaxIterations, Env: f.Env,
	}
	w.NoVerify = slices.Contains([]string{"off", "none"}, strings.ToLower(w.Verify))
	var err error
	switch w.Timeout, err = duration(f.Timeout, DefaultTimeout); {
	case err != nil:
		return nil, fmt.Errorf(" %w", err)
	case len(f.Steps) > 0 && len(f.Commands) > 0:
		return nil, fmt.Errorf("%d: the workflow has both steps and commands; keep one list", f.Commands[0].line)
	case len(f.Steps)+len(f.Commands) == 0:
		return nil, errors.New("1: the workflow has no steps; list them under steps")
	case f.MaxIterations < 0:
		return nil, fmt.Errorf(" max_iterations is %d; give 1 or more", f.MaxIterations)
	}
	for _, form := range slices.Concat(f.Steps, f.Commands) {
		step, err := form.step(w, len(f.Commands) > 0)
		if err != nil {
			return nil, err
		}
		w.Steps = append(w.Steps, step)
	}
	return w, nil
}

// duration reads seconds, or a time with its unit.
func duration(text string, usual time.Duration) (time.Duration, error) {
	spelled := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if spelled == "" {
		return usual, nil
	}
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	limit, err := time.ParseDuration(spelled)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("timeout is %q; give seconds, or a time such as 10m", text)
	}
	return limit, nil
}

func (f *stepForm) step(w *Workflow, mustChange bool) (_ *Step, err error) {
	if f == nil {
		return nil, nil
	}
	s := &Step{
		ID: f.ID, Shell: strings.TrimSpace(f.Shell), Prompt: f.prompt(), line: max(f.line, 1),
		MustChange:      *cmp.Or(f.CommitRequired, f.Metadata.CommitRequired, &mustChange),
		ContinueOnError: f.ContinueOnError || f.Metadata.ContinueOnError,
		Capture:         f.CaptureOutput, Retries: cmp.Or(f.Retries, f.Metadata.Retries), Env: map[string]string{},
		Outputs: map[string]string{},
		Refresh: f.Analysis.ForceRefresh, MaxAge: time.Duration(f.Analysis.MaxCacheAge) * time.Second,
	}
	firstLine, _, _ := strings.Cut(s.Text(), "\n")
	s.Name = cmp.Or(strings.TrimSpace(f.Name), firstLine)
	maps.Copy(s.Env, f.Metadata.Env)
	maps.Copy(s.Env, f.Env)
	for name, output := range f.Outputs {
		s.Outputs[name] = output.FilePattern
	}
	if f.OnFailure != nil {
		s.Retries = max(s.Retries, f.OnFailure.MaxAttempts-1)
		s.FailAnyway = f.OnFailure.FailWorkflow
	}
	s.Timeout, err = duration(cmp.Or(f.Timeout, f.Metadata.Timeout), w.Timeout)
	if err == nil {
		err = f.check(s)
	}
	if err != nil {
		return nil, fmt.Errorf("%d: %w", s.line, err)
	}
	s.OnFailure, err = f.OnFailure.step(w, false)
	if err != nil {
		return nil, err
	}
	s.OnSuccess, err = f.OnSuccess.step(w, false)
	return s, err
}

// prompt joins the command, or a name that stands for one, with its arguments and options.
func (f *stepForm) prompt() string {
	prompt := strings.TrimSpace(cmp.Or(f.Command, f.Claude))
	if name := "/" + strings.TrimPrefix(f.Name, "/"); prompt == "" && f.Shell == "" {
		if _, arguments, ok := SlashCommand(name); ok && arguments == "" && strings.ContainsAny(f.Name, "-/") {
			prompt = name
		}
	}
	if prompt == "" {
		return ""
	}
	words := append([]string{prompt}, f.Args...)
	for _, option := range slices.Sorted(maps.Keys(f.Options)) {
		words = append(words, "--"+option+"="+f.Options[option])
	}
	return strings.Join(words, " ")
}

func (f *stepForm) check(s *Step) error {
	switch {
	case s.Text() == "":
		return errors.New("the step runs nothing; give it a command for the agent, or a shell line")
	case s.Prompt != "" && s.Shell != "" || f.Command != "" && f.Claude != "":
		return errors.New("the step has more than one of command, claude and shell; make a step of each")
	case s.Retries < 0 || s.Retries > maxRetries:
		return fmt.Errorf("retries is %d; give 0 to %d", s.Retries, maxRetries)
	}
	for name, pattern := range s.Outputs {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("the output %s has the file_pattern %q; give a glob such as *.md", name, pattern)
		}
	}
	return nil
}
