// Package git runs git without letting a repository's own configuration run anything.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"cairn/internal/base/trace"
)

// ErrMissing says that no git program is on PATH.
var ErrMissing = errors.New("git is not on PATH; install git")

// Error is a run of git that ended with a failure status.
type Error struct {
	Verb   string
	Code   int
	Stderr string
}

const partialCloneFix = "this is a partial clone, and Cairn fetches nothing; " +
	"run 'git fetch --refetch --no-filter', or clone without --filter"

// Error gives git's first line, and the fix where Cairn knows it.
func (e *Error) Error() string {
	line, _, _ := strings.Cut(strings.TrimSpace(e.Stderr), "\n")
	_, trust, untrusted := strings.Cut(e.Stderr, "git config --global --add safe.directory")
	switch {
	case line == "":
		line = fmt.Sprintf("exit status %d", e.Code)
	case untrusted:
		line += "; if you trust it, run: git config --global --add safe.directory " + strings.TrimSpace(trust)
	case LacksObject(e):
		line += "; " + partialCloneFix
	}
	return fmt.Sprintf("git %s: %s", e.Verb, line)
}

// Command prepares git to run in dir. The file monitor is off because even ls-files would run it.
// Clean filters still run under status and diff, so compare contents without those two.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	safe := []string{
		"-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit", "-c", "log.showSignature=false",
		"-c", "core.quotePath=false", "--no-optional-locks", "--no-pager",
	}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Dir = dir
	cmd.Env = append(Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", emptyVariable+"=")
	return cmd
}

// emptyVariable is set to nothing, for --config-env to blank a setting with.
const emptyVariable = "CAIRN_EMPTY"

// Environ is the environment less the variables by which a git hook ties its children to one repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		switch name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX":
			return true
		}
		return false
	})
}

// Run runs git in dir and returns what it printed.
func Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return Pipe(ctx, dir, nil, args...)
}

// Pipe is Run with input on stdin.
func Pipe(ctx context.Context, dir string, input []byte, args ...string) ([]byte, error) {
	defer trace.Step("git " + verb(args))()
	cmd := Command(ctx, dir, args...)
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, ErrMissing
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return out, &Error{Verb: verb(args), Code: exit.ExitCode(), Stderr: string(exit.Stderr)}
	}
	return nil, fmt.Errorf("git %s: %w", verb(args), err)
}

func verb(args []string) string {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			return arg
		}
	}
	return ""
}

// Exited reports whether err is git ending with the given status, which some verbs use for "no".
func Exited(err error, code int) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.Code == code
}

// LacksObject reports whether err is git failing for want of what a partial clone has not fetched.
func LacksObject(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	signs := []string{"lazy fetching disabled", "bad tree object", "promisor remote", "Cannot read blob"}
	return ok && slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(failed.Stderr, sign) })
}

// Fields splits the output of a verb that was given -z.
func Fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
