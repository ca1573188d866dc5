package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"cairn/internal/analysis/memory/store"
	"cairn/internal/base/charset"
	"cairn/internal/base/trace"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// maxInput bounds a text argument that comes on stdin, in bytes.
const maxInput = 64 << 20

// runner is the state of one command line.
type runner struct {
	Streams
	root   string
	json   bool
	trace  bool
	writer project.Writer
	// parsed is set once the command line is known to be well formed.
	parsed    bool
	stdinRead bool
	exit      int
}

func writerFromEnv() project.Writer {
	return project.Writer{Agent: os.Getenv("CAIRN_AGENT"), Session: os.Getenv("CAIRN_SESSION")}
}

// run executes a command whose arguments are set, and prints its result.
func (r *runner) run(ctx context.Context, c command.Command) error {
	options, err := r.options()
	if err != nil && !c.NoProject {
		return err
	}
	if c.Writes {
		options.Writer.Agent = cmp.Or(r.writer.Agent, writerFromEnv().Agent)
		options.Writer.Session = cmp.Or(r.writer.Session, writerFromEnv().Session)
	}
	options.TextOnly = !r.json
	result, err := c.Execute(ctx, options)
	if lease, ok := errors.AsType[*store.HeldError](err); ok && c.Writes {
		return r.print(held{lease.Lease, lease.Error()})
	}
	if err != nil {
		return err
	}
	if remarking, ok := result.(interface{ Remark() string }); ok && !r.json && remarking.Remark() != "" {
		r.notify(remarking.Remark())
	}
	return r.print(result)
}

// held is the verdict on a write to a document that another writer has locked.
type held struct {
	store.Lease
	Message string `json:"message"`
}

func (h held) Text() string { return render.Entry("blocked: ", h.Message) }

func (held) Blocked() bool { return true }

func (r *runner) options() (project.Options, error) {
	dir, err := os.Getwd()
	if err != nil {
		return project.Options{}, fmt.Errorf("cannot tell the current folder (%w); change to one that exists", err)
	}
	progress := progressBar(r.Err, "indexing", "files")
	return project.Options{Root: r.root, Dir: dir, Notify: r.notify, Progress: progress}, nil
}

func (r *runner) print(result render.Result) error {
	defer trace.Step("print")()
	if render.Blocked(result) {
		r.exit = exitBlocked
	}
	var out []byte
	var err error
	if r.json {
		out, err = render.JSON(result)
	} else {
		out = []byte(result.Text())
	}
	if err == nil {
		_, err = r.Out.Write(out)
	}
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

func (r *runner) notify(message string) {
	_, _ = fmt.Fprintln(r.Err, "cairn:", render.Visible(message))
}

func (r *runner) readStdin(into *string) error {
	if r.stdinRead {
		return project.Usagef("only one argument can be - (stdin); give the others as text")
	}
	r.stdinRead = true
	data, err := io.ReadAll(io.LimitReader(r.In, maxInput+1))
	if err != nil {
		return fmt.Errorf("cannot read stdin: %w", err)
	}
	if len(data) > maxInput {
		return project.Usagef("stdin holds more than %d MiB; send less", maxInput>>20)
	}
	text, ok := charset.Decode(data)
	if !ok {
		return project.Usagef("stdin is not text; send UTF-8")
	}
	*into = string(text)
	return nil
}

// confirm shows the plan of a run of cook, and asks whether to run it.
func (r *runner) confirm(ctx context.Context, plan string, yes bool) error {
	_, _ = io.WriteString(r.Err, plan)
	if yes {
		return nil
	}
	if !isTerminal(r.In) {
		return project.Usagef("cook runs these commands, and there is no terminal to ask on; give --yes to run them")
	}
	_, _ = io.WriteString(r.Err, "Run these steps? [y/N] ")
	reply := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(r.In).ReadString('\n')
		reply <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-reply:
		if line == "y" || line == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was run")
}
