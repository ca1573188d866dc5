package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pkg/browser"

	"cairn/internal/base/safefile"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// Request asks for the page. With no Out it goes into the health folder.
type Request struct {
	Out      string
	Open     bool
	Coverage []string
}

// Command declares report.
func Command() command.Command {
	r := &Request{}
	return command.Command{
		Use: "report", Short: "Draw the code, its health and its decisions as one HTML page that opens offline",
		Args: []command.Arg{
			{Name: "out", Value: &r.Out,
				Help: "the `FILE` to write, or its folder (default: report.html in the health folder)"},
			{Name: "open", Value: &r.Open, Help: "open it in the browser"},
			command.CoverageArg(&r.Coverage),
		},
		Run: command.Bind(r.Run),
	}
}

// Run writes the page. The result's path is absolute.
func (r *Request) Run(ctx context.Context, p *project.Project) (*Result, error) {
	data, err := gather(ctx, p, r.Coverage)
	if err != nil {
		return nil, err
	}
	page, err := Render(data)
	if err != nil {
		return nil, err
	}
	file, err := writeReport(p, r.Out, page)
	if err == nil && r.Open {
		browser.Stdout = os.Stderr // Stdout is for the answer.
		if err := browser.OpenFile(file); err != nil {
			p.Notify("no browser could be started (%v); open the file by hand", err)
		}
	}
	return &Result{Path: file, Size: len(page)}, err
}

// Result is the result of report.
type Result struct {
	Path string `json:"path"`
	Size int    `json:"size_bytes"`
}

// Text implements render.Result.
func (a *Result) Text() string {
	return fmt.Sprintf("wrote %s (%d kB)\n", render.Path(a.Path), a.Size/1000)
}

func writeReport(p *project.Project, out string, page []byte) (file string, err error) {
	const usualName = "report.html"
	if out == "" {
		if err := p.WriteHealthFile(usualName, page); err != nil {
			return "", fmt.Errorf("%w; name another place with --out", err)
		}
		return safefile.At(p.Root).Path(p.HealthFile(usualName)), nil
	}
	file = p.Abs(out)
	if info, err := os.Stat(file); err == nil && info.IsDir() || os.IsPathSeparator(out[len(out)-1]) {
		file = filepath.Join(file, usualName)
	}
	folder := safefile.At(filepath.Dir(file))
	name := filepath.Base(file)
	if holdsOtherText(folder, name) {
		return "", fmt.Errorf("%s exists and is no Cairn report; delete it, or give --out another name", out)
	}
	err = os.MkdirAll(folder.Dir, 0o777)
	if err == nil {
		err = folder.Write(name, page)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write %s (%w); give --out a file in a folder that you may write to", out, err)
	}
	return file, nil
}

// holdsOtherText reports whether writing a page to a file would destroy something else.
func holdsOtherText(folder safefile.Root, name string) bool {
	file, err := folder.Open(name)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer file.Close()
	const head = 64 << 10
	start, _ := io.ReadAll(io.LimitReader(file, head))
	return len(start) > 0 && !IsPage(start)
}
