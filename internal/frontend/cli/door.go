package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"cairn/internal/base/charset"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// maxInput bounds a text argument that comes on stdin, in bytes.
const maxInput = 64 << 20

// door is the state of one command line.
type door struct {
	Streams
	root   string
	json   bool
	writer project.Writer
	// parsed is set once the command line is known to be well formed.
	parsed    bool
	stdinRead bool
	// stdin is kept for an operation that runs again after the index was rebuilt.
	stdin []byte
	exit  int
}

// operation is the body of a command.
type operation func(ctx context.Context, p *project.Project, args []string) (render.Result, error)

// run opens the project, calls the operation and prints its answer.
func (d *door) run(call operation) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		options, err := d.options()
		if err != nil {
			return err
		}
		answer, err := project.With(cmd.Context(), options, func(p *project.Project) (render.Result, error) {
			d.stdinRead = false
			return call(cmd.Context(), p, args)
		})
		if err != nil {
			return err
		}
		return d.print(answer)
	}
}

func (d *door) options() (project.Options, error) {
	dir, err := os.Getwd()
	if err != nil {
		return project.Options{}, fmt.Errorf("cannot tell the current folder (%w); change to one that exists", err)
	}
	return project.Options{Root: d.root, Dir: dir, Notify: d.notify, Progress: progressBar(d.Err), Writer: d.writer}, nil
}

func (d *door) print(answer render.Result) error {
	if render.Blocked(answer) {
		d.exit = exitBlocked
	}
	var out []byte
	var err error
	if d.json {
		out, err = render.JSON(answer)
	} else {
		out = []byte(answer.Text())
	}
	if err == nil {
		_, err = d.Out.Write(out)
	}
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

func (d *door) notify(message string) {
	_, _ = fmt.Fprintln(d.Err, "cairn:", render.Visible(message))
}

// text is a text argument's value: what is on stdin when it is "-".
func (d *door) text(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	if d.stdinRead {
		return "", project.Usagef("only one argument can be - (stdin); give the others as text")
	}
	d.stdinRead = true
	data, err := io.ReadAll(io.LimitReader(d.In, maxInput+1))
	if err != nil {
		return "", fmt.Errorf("cannot read stdin: %w", err)
	}
	d.stdin = append(d.stdin, data...)
	if len(d.stdin) > maxInput {
		return "", project.Usagef("stdin holds more than %d MiB; send less", maxInput>>20)
	}
	text, ok := charset.Decode(d.stdin)
	if !ok {
		return "", project.Usagef("stdin is not text; send UTF-8")
	}
	return string(text), nil
}
