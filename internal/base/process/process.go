// Package process runs a program under a time limit, and leaves none of its children behind.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// grace is how long a program has to end by itself once it is told to.
const grace = 2 * time.Second

// ErrTimeout marks a run that was ended at its limit.
var ErrTimeout = errors.New("ran out of time")

// Command is one run of a program.
type Command struct {
	// Args starts with the program.
	Args []string
	Dir  string
	// Env is the whole environment; nil is this process's.
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Limit is the longest that it may take; 0 is none.
	Limit time.Duration
}

// Run waits for the program, then ends what is left of its process group. The error is ctx's if
// that ended, matches ErrTimeout at the limit, and is an *exec.ExitError for a failure status.
func (c Command) Run(ctx context.Context) error {
	limited := ctx
	if c.Limit > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.Limit)
		defer cancel()
	}
	cmd := exec.CommandContext(limited, c.Args[0], c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = c.Env
	cmd.Stdin = c.Stdin
	cmd.Stdout = c.Stdout
	cmd.Stderr = c.Stderr
	cmd.WaitDelay = grace
	err := runInGroup(cmd)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay) || errors.Is(err, os.ErrProcessDone):
		return nil // A child that kept the output open is no failure of the program.
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fmt.Errorf("%w after %s", ErrTimeout, c.Limit)
	}
	return err
}

// Tail is a writer that keeps only the last Size bytes.
type Tail struct {
	Size int
	data []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if len(t.data) > 2*t.Size {
		t.data = append(t.data[:0], t.data[len(t.data)-t.Size:]...)
	}
	return len(p), nil
}

func (t *Tail) String() string { return string(t.data[max(0, len(t.data)-t.Size):]) }
