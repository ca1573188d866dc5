// Package coverage reads the reports of test coverage tools, and maps them onto a project's files.
package coverage

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"cairn/internal/base/charset"
)

const (
	// MaxSize bounds a report, in bytes.
	MaxSize = 256 << 20
	// maxLine is past the end of any file that Cairn reads.
	maxLine = 1 << 21
	// maxLines bounds the lines of all of a report's files together, so that a small report cannot claim much memory.
	maxLines = 200_000_000
)

// State is what a report says of one line.
type State uint8

// The states, in the order in which they win a merge.
const (
	NotCode State = iota
	Missed
	Covered
)

// Lines holds the state of each line of a file, by its number.
type Lines []State

// Count gives the covered and the executable lines from first to last.
func (l Lines) Count(first, last int) (covered, total int) {
	for line := max(first, 0); line <= last && line < len(l); line++ {
		if l[line] != NotCode {
			total++
		}
		if l[line] == Covered {
			covered++
		}
	}
	return covered, total
}

// Total is Count for the whole file.
func (l Lines) Total() (covered, total int) { return l.Count(0, len(l)) }

func (l Lines) reaching(line int) Lines { return append(l, make(Lines, max(0, line+1-len(l)))...) }

// Merge adds another run's lines to these.
func (l Lines) Merge(other Lines) Lines {
	l = l.reaching(len(other) - 1)
	for line, state := range other {
		l[line] = max(l[line], state)
	}
	return l
}

// Profile is one parsed report.
type Profile struct {
	Format string
	// Files are keyed by path as the report spells it, with slashes.
	Files map[string]Lines
	// Sources are the folders that the report says its paths start from.
	Sources []string
	// Unfinished names the file in whose record the report ends, if it seems cut short.
	Unfinished string

	work int
}

// mark records a run of lines. Some tools write line 0 for code that has no place.
func (r *Profile) mark(file string, first, last int, hit bool) error {
	switch {
	case file == "":
		return errors.New("a line is listed outside any file")
	case first < 0 || last < first || last > maxLine:
		return fmt.Errorf("lines %d to %d of %s cannot exist", first, last, file)
	case last == 0:
		return nil
	}
	file = slashed(file)
	lines := r.Files[file]
	r.work += last - first + max(0, last-len(lines))
	if r.work > maxLines {
		return fmt.Errorf("it describes more than %d lines", maxLines)
	}
	state := Missed
	lines = lines.reaching(last)
	if hit {
		state = Covered
	}
	for line := max(first, 1); line <= last; line++ {
		lines[line] = max(lines[line], state)
	}
	r.Files[file] = lines
	return nil
}

func slashed(path string) string { return strings.ReplaceAll(strings.TrimSpace(path), `\`, "/") }

// Parse reads a report in any known format, which it tells from the content. An error names the
// file, the line and the cause.
func Parse(name string, data []byte) (*Profile, error) {
	text, ok := charset.Decode(data)
	start := bytes.TrimSpace(text)
	report := &Profile{Files: map[string]Lines{}}
	read := report.readLCOV
	switch {
	case !ok:
		return nil, fmt.Errorf("%s:1: not a text file; export the coverage as LCOV, XML or JSON", name)
	case len(start) == 0:
		return nil, fmt.Errorf("%s:1: the report is empty; run the tests with coverage again", name)
	case start[0] == '<':
		read = report.readXML
	case start[0] == '{' || start[0] == '[':
		read = report.readJSON
	case bytes.HasPrefix(start, []byte("mode:")):
		read = report.readGo
	}
	if line, err := read(text); err != nil {
		return nil, fmt.Errorf("%s:%d: %w; run the tests with coverage again, or name another report", name, line, err)
	}
	return report, nil
}

var errUnknown = errors.New("not a Go profile, nor an LCOV, Cobertura, JaCoCo, Clover, Istanbul, " +
	"coverage.py, SimpleCov or tarpaulin report")
