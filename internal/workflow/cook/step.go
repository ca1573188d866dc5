package cook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"cairn/internal/base/git"
	"cairn/internal/base/process"
	"cairn/internal/workflow/cook/workflow"
)

// capturedSize is how much of the end of a step's output a variable holds; the system bounds
// the size of an environment.
const capturedSize = 32 << 10

// perform runs a step with its retries and handlers, and commits what it changed since a commit.
func (r *run) perform(ctx context.Context, step *workflow.Step, since string) error {
	var failed *failure
	for attempt := 0; attempt <= step.Retries; attempt++ {
		err := r.once(ctx, step, since)
		if err == nil && step.OnSuccess != nil {
			return r.perform(ctx, step.OnSuccess, r.work.head())
		}
		if !errors.As(err, &failed) || ctx.Err() != nil {
			return err
		}
		r.notify("%s", failed.reason)
		if step.OnFailure != nil {
			r.Values["CAPTURED_OUTPUT"] = failed.output
			r.Values["shell.output"] = failed.output
			if err := r.perform(ctx, step.OnFailure, r.work.head()); err != nil &&
				(!step.ContinueOnError || !errors.As(err, &failed)) {
				return err
			}
		}
	}
	if step.ContinueOnError || step.OnFailure != nil && !step.FailAnyway {
		return r.commit(step.Name)
	}
	return failed
}

func (r *run) once(ctx context.Context, step *workflow.Step, since string) error {
	if err := r.refresh(ctx, step); err != nil {
		return err
	}
	started := time.Now()
	var printed string
	var err error
	if step.Shell != "" {
		printed, err = r.shell(ctx, "the step "+strconv.Quote(step.Name), step.Shell, step.Env, step.Timeout)
	} else {
		command := process.Command{
			Args: r.plan.agent, Stdin: strings.NewReader(r.prompt(step)), Env: r.environ(step.Env), Limit: step.Timeout,
		}
		printed, err = r.spawn(ctx, "the step "+strconv.Quote(step.Name), command)
	}
	if step.Capture {
		r.Values["CAPTURED_OUTPUT"] = printed
		r.Values["shell.output"] = printed
	}
	if step.ID != "" {
		r.Values[step.ID+".output"] = printed
	}
	if err != nil {
		return err
	}
	// Hooks that format code refuse the first commit, and pass what they have fixed.
	err = r.commit(step.Name)
	if err != nil && r.work.hasUnstaged() {
		err = r.commit(step.Name)
	}
	if err != nil {
		_, _ = fmt.Fprintln(r.output, err)
		return &failure{
			reason: fmt.Sprintf("the work of the step %q could not be committed", step.Name), output: err.Error(),
		}
	}
	files, err := r.work.since(since)
	if err == nil && step.MustChange && len(files) == 0 {
		return &failure{
			reason: fmt.Sprintf("the step %q changed nothing, and has commit_required", step.Name), idle: true,
		}
	}
	for name, pattern := range step.Outputs {
		r.Values[step.ID+"."+name] = r.written(pattern, files, started)
	}
	return err
}

// written is the path, from the project's folder, of a file that a step wrote and a pattern matches.
func (r *run) written(pattern string, changed []string, since time.Time) string {
	var files []string
	for _, file := range changed {
		files = append(files, strings.TrimPrefix(file, r.work.below+"/"))
	}
	entries, _ := os.ReadDir(filepath.Dir(r.specFile()))
	for _, entry := range slices.Backward(entries) {
		if info, err := entry.Info(); err == nil && info.ModTime().After(since.Add(-50*time.Millisecond)) {
			files = append(files, path.Join(r.store.Dir, "specs", entry.Name()))
		}
	}
	for _, file := range files {
		if doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern, path.Base(file)) {
			return file
		}
	}
	return ""
}

func (r *run) contextDir() string { return filepath.Join(r.work.root(), r.store.Dir, "context") }

func (r *run) specID() string {
	return fmt.Sprintf("%s-iteration-%d-improvements", r.record.SessionID, len(r.Log)+1)
}

// specFile is where a review leaves its plan. It is among Cairn's files, so it counts as no change.
func (r *run) specFile() string {
	return filepath.Join(r.work.root(), r.store.Dir, "specs", r.specID()+".md")
}

func (r *run) variables() workflow.Variables {
	values := workflow.Variables{
		"ARG": "", "INDEX": strconv.Itoa(r.Input + 1), "TOTAL": strconv.Itoa(max(len(r.Inputs), 1)),
		"CAPTURED_OUTPUT": "",
	}
	if r.Input < len(r.Inputs) {
		values["ARG"] = r.Inputs[r.Input]
	}
	maps.Copy(values, r.Values)
	return values
}

func (r *run) environ(own map[string]string) []string {
	values := r.variables()
	env := append(git.Environ(), "PWD="+r.work.root(), "PRODIGY_AUTOMATION=true", "PRODIGY_CONTEXT_DIR="+r.contextDir(),
		"PRODIGY_CONTEXT_AVAILABLE="+strconv.FormatBool(!r.SkipAnalysis),
		"PRODIGY_ITERATION="+strconv.Itoa(len(r.Log)+1),
		"PRODIGY_SESSION_ID="+r.record.SessionID, "PRODIGY_SPEC_FILE="+r.specFile())
	for _, name := range []string{"ARG", "INDEX", "TOTAL", "CAPTURED_OUTPUT"} {
		env = append(env, name+"="+values[name])
	}
	if r.inWorktree() {
		env = append(env, pythonPath(r.work.root())...)
	}
	for _, entry := range slices.Concat(environment(r.plan.Env), environment(own)) {
		env = append(env, values.Expand(entry))
	}
	return env
}

// shell always uses sh, on Windows too, since cmd.exe reads the values of variables as code.
func (r *run) shell(
	ctx context.Context, what, line string, env map[string]string, limit time.Duration,
) (string, error) {
	script, values := r.variables().Bind(line)
	return r.spawn(ctx, what, process.Command{
		Args: []string{"sh", "-c", script}, Env: append(r.environ(env), values...), Limit: limit,
	})
}

// spawn runs a command in the project, shows its output, and returns the end of its stdout.
func (r *run) spawn(ctx context.Context, what string, command process.Command) (string, error) {
	printed := &process.Tail{Size: capturedSize}
	all := &process.Tail{Size: capturedSize}
	shared := &lockedWriter{to: io.MultiWriter(all, r.output)}
	command.Dir = r.work.root()
	command.Stdout = io.MultiWriter(printed, shared)
	command.Stderr = shared
	err := r.guarded(what, func() error {
		err := command.Run(ctx)
		if err != nil && ctx.Err() == nil {
			return &failure{reason: fmt.Sprintf("%s failed: %v", what, err), output: asValue(all)}
		}
		return err
	})
	return asValue(printed), err
}

func asValue(output fmt.Stringer) string {
	return strings.TrimRight(strings.ReplaceAll(strings.ToValidUTF8(output.String(), "?"), "\x00", ""), "\r\n")
}

// lockedWriter lets stdout and stderr share a writer.
type lockedWriter struct {
	sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	_, _ = w.to.Write(p) // A closed terminal must not fail the step.
	return len(p), nil
}
