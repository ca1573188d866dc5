// Package report draws a project as one HTML file that opens offline. It knows nothing of the index:
// it is handed all that it shows.
package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/project/assess"
	"cairn/internal/project/render"
)

// MaxSize bounds the page, in bytes.
const MaxSize = 5_000_000

// Data is what the page shows. web/types.js describes it to the scripts.
type Data struct {
	Name    string         `json:"name"`
	Commit  string         `json:"commit"`
	Date    string         `json:"date"`
	Summary health.Summary `json:"summary"`
	Files   []File         `json:"files"`
	// Layers holds the modules' paths, the top layer first.
	Layers    [][]string     `json:"layers"`
	Links     []Link         `json:"links"`
	Cycles    [][]string     `json:"cycles"`
	Broken    []Finding      `json:"broken"`
	FixFirst  []Finding      `json:"fixFirst"`
	Trends    []Trend        `json:"trends"`
	Decisions []Decision     `json:"decisions"`
	Progress  document.Tasks `json:"progress"`
	// Runs are the finished runs of cook, which are no tasks.
	Runs     []string             `json:"runs"`
	Slices   []memory.SliceStatus `json:"slices"`
	Warnings []string             `json:"warnings"`
}

// File is one source file.
type File struct {
	Path      string     `json:"path"`
	Lines     int        `json:"lines"`
	Risk      float64    `json:"risk"`
	Risks     []string   `json:"risks,omitempty"`
	Coverage  *float64   `json:"coverage"`
	Changes   int        `json:"changes"`
	Functions []Function `json:"functions,omitempty"`
	// Users are the places in Files of those that depend on it.
	Users []int `json:"users,omitempty"`
}

// Function is one function's metrics.
type Function assess.FunctionHealth

// MarshalJSON writes a list, since keys would be most of a large page.
func (f Function) MarshalJSON() ([]byte, error) {
	flag := 0
	if f.TooComplex {
		flag = 1
	}
	return json.Marshal([]any{f.Name, f.Line, f.Cyclomatic, f.Cognitive, flag, f.Coverage})
}

// Link is one module's dependency on another. Cycle and Broken are set if any of its edges is in a
// cycle of files, or breaks a declared rule.
type Link struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Edges  int    `json:"edges"`
	Cycle  bool   `json:"cycle"`
	Broken bool   `json:"broken"`
}

// Finding is something wrong at a place.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	Note string `json:"note"`
}

// Trend is one metric over time.
type Trend struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
	// Good is 1 if more is better, -1 if less is, and 0 if neither.
	Good   int       `json:"good"`
	Dates  []string  `json:"dates"`
	Values []float64 `json:"values"`
}

// Decision is one entry of the timeline.
type Decision struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Date      string   `json:"date"`
	Agent     string   `json:"agent"`
	Text      string   `json:"text"`
	Why       string   `json:"why"`
	Status    string   `json:"status"`
	Freshness string   `json:"freshness"`
	Files     []string `json:"files"`
}

//go:embed web/page.html web/page.css web/*.js
var web embed.FS

// Render returns the page. What would not fit MaxSize is cut from data, and named in its warnings.
func Render(data *Data) ([]byte, error) {
	warnings := len(data.Warnings)
	all := data.count()
	for {
		page, err := page(data)
		if err != nil || len(page) <= MaxSize {
			return page, err
		}
		if !data.shrink() {
			return nil, fmt.Errorf(
				"the page does not fit %d MB; run cairn memory compact, or give --root a part of the project",
				MaxSize/1_000_000)
		}
		kept := data.count()
		data.Warnings = append(data.Warnings[:warnings], fmt.Sprintf("To stay under %d MB, the page leaves out the "+
			"%d simplest functions, %d dependents and the %d smallest files.",
			MaxSize/1_000_000, all.functions-kept.functions, all.users-kept.users, all.files-kept.files))
	}
}

type counts struct{ files, functions, users int }

func (d *Data) count() counts {
	c := counts{files: len(d.Files)}
	for _, file := range d.Files {
		c.functions = c.functions + len(file.Functions)
		c.users = c.users + len(file.Users)
	}
	return c
}

// shrink drops a third or so of what takes the most space, and reports whether there was any.
func (d *Data) shrink() bool {
	switch c := d.count(); {
	case c.functions > 0 && c.functions >= c.files:
		var scores []int
		for _, file := range d.Files {
			for _, f := range file.Functions {
				scores = append(scores, f.Cyclomatic+f.Cognitive)
			}
		}
		slices.Sort(scores)
		for i := range d.Files {
			d.Files[i].Functions = slices.DeleteFunc(d.Files[i].Functions, func(f Function) bool {
				return f.Cyclomatic+f.Cognitive <= scores[len(scores)/3]
			})
		}
	case c.users > 0: // They refer to files by place, so they go before any file does.
		for i := range d.Files {
			d.Files[i].Users = d.Files[i].Users[:len(d.Files[i].Users)/2]
		}
	case c.files > 0:
		slices.SortStableFunc(d.Files, func(a, b File) int { return cmp.Compare(b.Lines, a.Lines) })
		d.Files = d.Files[:len(d.Files)*2/3]
	default:
		return false
	}
	return true
}

// Text implements brief.Answer, whose JSON has no null lists; the page has no text form.
func (*Data) Text() string { return "" }

func page(data *Data) ([]byte, error) {
	encoded, err := render.JSON(data)
	if err != nil {
		return nil, err
	}
	// Escaping < > and & keeps any text from closing the element that holds the data.
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, encoded)
	style := embedded("web/*.css")
	script := `"use strict";` + "\n" + embedded("web/*.js") + "start();\n"
	page, err := template.ParseFS(web, "web/page.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Name": data.Name, "Data": template.JS(escaped.String()), "Style": template.CSS(style),
		"Script": template.JS(script),
		// The browser is told to load nothing, and to run only this script.
		"Policy": fmt.Sprintf("default-src 'none'; img-src data:; style-src '%s'; script-src '%s'", digest(style),
			digest(script)),
	})
	return out.Bytes(), err
}

func embedded(pattern string) (text string) {
	names, _ := fs.Glob(web, pattern)
	for _, name := range names {
		data, _ := web.ReadFile(name)
		text += string(data)
	}
	return text
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// IsPage reports whether a file that starts with these bytes was written by Render.
func IsPage(start []byte) bool {
	return bytes.HasPrefix(start, []byte("<!doctype html>")) && bytes.Contains(start, []byte(": Cairn report</title>"))
}
