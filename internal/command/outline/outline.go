// Package outline lists the symbols of files.
package outline

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"cairn/internal/command"
	"cairn/internal/index"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

// Command declares outline.
func Command() command.Command {
	var paths []string
	return command.Command{
		Use: "outline PATH...", Short: "List the symbols of files or folders",
		Args: []command.Arg{
			{Name: "paths", Value: &paths, From: command.Positional, Required: true,
				Help: "files or folders to outline"},
		},
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) { return run(ctx, p, paths) },
	}
}

// run lists the symbols of files, and of the parsed files below folders.
func run(ctx context.Context, p *project.Project, paths []string) (*Result, error) {
	s, err := p.CodeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	for _, typed := range paths {
		path, found, err := s.FilesAt(typed)
		if err != nil {
			return nil, err
		}
		for i := range found {
			file := &found[i]
			if !file.Parsed && file.Path != path {
				continue
			}
			symbols, err := s.Index.Symbols(file)
			if err != nil {
				return nil, err
			}
			result.Files = append(result.Files, File{file.Path, render.Symbols(symbols), outlineNote(file)})
		}
	}
	return result, nil
}

func outlineNote(file *index.File) string {
	switch {
	case file.Skip != files.NotSkipped:
		return "skipped: " + file.Skip.String()
	case file.Flags&files.Minified != 0:
		return "minified, so not parsed"
	case !file.Parsed:
		return "no parser for this kind of file"
	case file.Partial:
		return "parsed in part: it has syntax that the parser does not know"
	}
	return ""
}

// Result is the result of outline.
type Result struct {
	Files []File `json:"files"`
}

// File is one file's symbols.
type File struct {
	Path    string          `json:"path"`
	Symbols []render.Symbol `json:"symbols"`
	// Note says why symbols may be missing.
	Note string `json:"note,omitempty"`
}

// Text implements render.Result.
func (a *Result) Text() string {
	if len(a.Files) == 0 {
		return "no parsed files there\n"
	}
	var out strings.Builder
	for _, file := range a.Files {
		out.WriteString(render.Path(file.Path))
		if file.Note != "" || len(file.Symbols) == 0 {
			out.WriteString(" (" + cmp.Or(file.Note, "no symbols") + ")")
		}
		out.WriteByte('\n')
		var open []int // The end lines of the symbols around the one in hand.
		for _, symbol := range file.Symbols {
			for len(open) > 0 &&
				(open[len(open)-1] < symbol.EndLine || symbol.Owner() == "" && symbol.Kind != string(facts.Heading)) {
				open = open[:len(open)-1]
			}
			open = append(open, symbol.EndLine)
			fmt.Fprintf(&out, "%s%d-%d %s\n", strings.Repeat("  ", len(open)), symbol.Line, symbol.EndLine,
				symbol.Label())
		}
	}
	return out.String()
}
