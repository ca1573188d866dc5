// Package cook improves a project step by step: it runs a workflow in a loop, commits each step,
// keeps only the iterations that pass, and can go on after it was stopped.
package cook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cairn/internal/analysis/runs"
	"cairn/internal/base/config"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/workflow/cook/workflow"
)

// DefaultIterations is the most iterations for each input, unless asked otherwise.
const DefaultIterations = 10

// Request is one call of cook.
type Request struct {
	// Workflow is a file, or "" for the project's own or the built-in one.
	Workflow string
	// MaxIterations is 0 for the default.
	MaxIterations                int
	Worktree, Metrics, FailFast  bool
	SkipAnalysis, DryRun         bool
	Args, Maps                   []string
	Resume, AgentCommand, Preset string
	// Confirm shows the plan and says whether to run it.
	Confirm func(plan string) error
	// Output receives what the steps print.
	Output io.Writer
}

// settings are what a run was asked to do. They are stored, so that it resumes as it began.
type settings struct {
	WorkflowName string   `json:"workflow_name"`
	WorkflowText []byte   `json:"workflow_text"`
	Inputs       []string `json:"inputs"`
	AgentCommand string   `json:"agent_command"`
	Preset       string   `json:"preset"`
	Metrics      bool     `json:"metrics"`
	FailFast     bool     `json:"fail_fast"`
	SkipAnalysis bool     `json:"skip_analysis"`
}

// plan is a checked workflow, with all that it needs found.
type plan struct {
	*workflow.Workflow
	agent  []string
	verify string
	// commands holds the text of each slash command.
	commands map[string]string
}

// Cook runs a workflow, or goes on with an earlier run.
func Cook(ctx context.Context, p *project.Project, request Request) (render.Result, error) {
	r, err := prepare(ctx, p, request)
	err = errors.Join(err, p.Close())
	if err != nil {
		return nil, err
	}
	if request.DryRun {
		return r.describe(), nil
	}
	err = r.execute(ctx, request.Confirm)
	if held, ok := errors.AsType[busy](err); ok {
		return &Refusal{Reason: string(held)}, nil
	}
	return r.answer(), err
}

// busy says that another process has the run or its checkout.
type busy string

func (b busy) Error() string { return string(b) }

func prepare(ctx context.Context, p *project.Project, request Request) (*run, error) {
	if p.Repo == nil || p.Repo.Head(ctx) == "" {
		return nil, errors.New("cook commits its work, so it needs a git repository with a commit; " +
			"run git init and commit first")
	}
	r := &run{
		options: p.Options, output: request.Output, store: p.Runs(), home: checkoutOf(p.Repo, p.Root, p.Config.Paths),
	}
	var err error
	if request.Resume != "" {
		err = r.reopen(request)
	} else {
		err = r.begin(ctx, p, request)
	}
	if err != nil {
		return nil, err
	}
	r.plan.Workflow, err = workflow.Parse(r.WorkflowName, r.WorkflowText)
	if err != nil {
		return nil, err
	}
	r.record.Workflow = r.plan.Name
	r.record.Iterations.Max = cmp.Or(request.MaxIterations, r.record.Iterations.Max, r.plan.MaxIterations,
		DefaultIterations)
	r.plan.verify = r.plan.Verify
	if r.plan.NoVerify {
		r.plan.verify = ""
	} else if r.plan.verify == "" {
		r.plan.verify, err = testCommand(ctx, p)
		if err != nil {
			return nil, err
		}
	}
	return r, r.findAgent(request.DryRun, []string{r.plan.verify, p.Config.Metrics.Lint})
}

// testCommand is the first test command that the manifests state, or "".
func testCommand(ctx context.Context, p *project.Project) (string, error) {
	s, err := p.CodeSnapshot(ctx)
	if err != nil {
		return "", err
	}
	found, err := s.Stack()
	if err != nil || len(found.Test) == 0 {
		return "", err
	}
	return found.Test[0], nil
}

func (r *run) begin(ctx context.Context, p *project.Project, request Request) (err error) {
	r.record = runs.New(request.Worktree)
	r.settings = settings{
		AgentCommand: request.AgentCommand, Preset: request.Preset, Metrics: request.Metrics,
		FailFast: request.FailFast, SkipAnalysis: request.SkipAnalysis,
	}
	r.WorkflowName, r.WorkflowText, err = readWorkflow(r.store, request.Workflow, r.options.Dir)
	if err != nil {
		return err
	}
	r.Inputs, err = inputs(ctx, p, request)
	return err
}

func (r *run) reopen(request Request) (err error) {
	if request.Workflow != "" || request.Worktree || len(request.Args)+len(request.Maps) > 0 {
		return project.Usagef("--resume goes on as the run began; " +
			"give no workflow, --worktree, --args or --map with it")
	}
	r.record, err = r.store.Find(request.Resume)
	if err != nil {
		return err
	}
	if !r.record.Resumable {
		return fmt.Errorf("the run %s is %s, so there is nothing to resume; start a new one",
			r.record.SessionID, r.record.Status)
	}
	if err := json.Unmarshal(r.record.Resume, &r.progress); err != nil || r.Step < 0 || r.Input < 0 {
		return fmt.Errorf("the run %s is damaged; start a new one", r.record.SessionID)
	}
	if request.AgentCommand+request.Preset != "" {
		r.AgentCommand = request.AgentCommand
		r.Preset = request.Preset
	}
	r.Metrics = r.Metrics || request.Metrics
	r.FailFast = r.FailFast || request.FailFast
	r.resumed = true
	return nil
}

func workflowFile(store runs.Store) string { return path.Join(store.Dir, "workflow.yml") }

func readWorkflow(store runs.Store, named, current string) (name string, text []byte, err error) {
	if named == "" {
		name = workflowFile(store)
		text, err = store.Root.Read(name)
		if errors.Is(err, fs.ErrNotExist) {
			return "built-in", []byte(workflow.Builtin), nil
		}
		return name, text, err
	}
	file := named
	if !filepath.IsAbs(named) {
		file = filepath.Join(current, named)
		if _, err := os.Stat(file); err != nil {
			file = store.Root.Path(named)
		}
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > config.MaxSize {
		return "", nil, fmt.Errorf("%s is no workflow file; give a YAML file of at most %d MiB",
			named, config.MaxSize>>20)
	}
	text, err = os.ReadFile(file)
	return named, text, err
}

// inputs lists the values of $ARG: those given, then the project's files that a pattern matches.
func inputs(ctx context.Context, p *project.Project, request Request) ([]string, error) {
	values := slices.Clone(request.Args)
	for _, typed := range request.Maps {
		pattern, err := p.Rel(typed)
		if err != nil {
			return nil, err
		}
		s, err := p.CodeSnapshot(ctx)
		if err != nil {
			return nil, err
		}
		matched := false
		for _, file := range s.Index.Files() {
			if ok, _ := doublestar.Match(pattern, file.Path); ok {
				matched = true
				if !slices.Contains(values, file.Path) {
					values = append(values, file.Path)
				}
			}
		}
		if !matched {
			return nil, fmt.Errorf("--map %s matches no file of the project; give a glob such as 'src/**/*.py'", typed)
		}
	}
	return values, nil
}

// findAgent needs none for a workflow of shell steps. A dry run only remarks on a missing one.
func (r *run) findAgent(dry bool, allowed []string) (err error) {
	r.plan.commands = map[string]string{}
	needed := false
	for _, step := range r.plan.All() {
		needed = needed || step.Prompt != ""
		if name, _, ok := workflow.SlashCommand(step.Prompt); ok {
			r.plan.commands[name] = commandText(r.store.Root, r.store.Dir, name)
			if r.plan.commands[name] == "" {
				r.notify("neither Cairn nor the project has /%s, so it goes to the agent as written", name)
			}
		}
	}
	if !needed {
		return nil
	}
	preset := cmp.Or(r.Preset, r.plan.Agent)
	r.plan.agent, err = findAgent(r.AgentCommand, preset, r.options.Dir, allowed)
	if err != nil && dry && r.AgentCommand+preset == "" {
		r.notify("%v", err)
		return nil
	}
	return err
}

// describe is the plan as the user is shown it. It holds every command that would run.
func (r *run) describe() *Result {
	shown := &PlanSummary{
		Workflow: r.plan.Name, Worktree: r.inWorktree(), MaxIterations: r.record.Iterations.Max, Inputs: r.Inputs,
		Agent: r.plan.agent,
		Setup: r.plan.Setup, Verify: r.plan.verify, Check: !r.plan.SkipCheck, Env: environment(r.plan.Env),
	}
	var show func(step *workflow.Step, when string, depth int)
	show = func(step *workflow.Step, when string, depth int) {
		if step != nil {
			shown.Steps = append(shown.Steps, StepSummary{
				Name: step.Name, Prompt: step.Prompt, Shell: step.Shell, Env: environment(step.Env), When: when,
				Depth: depth,
			})
			show(step.OnFailure, "on failure", depth+1)
			show(step.OnSuccess, "on success", depth+1)
		}
	}
	for _, step := range r.plan.Steps {
		show(step, "", 0)
	}
	if r.resumed {
		shown.Resumes = fmt.Sprintf("%s at iteration %d, step %d; uncommitted changes are taken as that step's",
			r.record.SessionID, len(r.Log)+1, r.Step+1)
	}
	return &Result{Summary: "dry run: nothing was run", Plan: shown}
}

func environment(values map[string]string) (env []string) {
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	slices.SortFunc(env, strings.Compare)
	return env
}
