package coverage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
)

// readJSON tells the formats apart by their top-level keys.
func (r *Profile) readJSON(text []byte) (int, error) {
	var top map[string]json.RawMessage
	err := json.Unmarshal(text, &top)
	switch files := top["files"]; {
	case err != nil:
	case bytes.HasPrefix(files, []byte("{")):
		err = r.readCoveragePy(text)
	case bytes.HasPrefix(files, []byte("[")):
		err = r.readTarpaulin(text)
	case string(top["type"]) == `"llvm.coverage.json.export"`:
		err = errors.New("LLVM's JSON has regions, not lines; " +
			"use llvm-cov export -format=lcov, or cargo llvm-cov --lcov")
	case isSimpleCov(top):
		err = r.readSimpleCov(top)
	default:
		err = r.readIstanbul(text, top["coverageMap"] != nil)
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return lineAt(max(syntax.Offset-1, 0)), fmt.Errorf("malformed JSON: %w", syntax)
	}
	if list, ok := errors.AsType[listError](err); ok {
		return lineAt(int64(max(bytes.Index(text, []byte(list)), 0))), err
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return 1, errUnknown
		}
		return lineAt(wrong.Offset), fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return 1, err
}

// lineList refuses null among its numbers, which would else be read as line 0 and dropped.
type lineList []int

func (l *lineList) UnmarshalJSON(list []byte) error {
	if err := json.Unmarshal(list, (*[]int)(l)); err != nil || *l != nil && bytes.Contains(list, []byte("null")) {
		return listError(list)
	}
	return nil
}

// listError holds the text of an invalid list, by which its line is found.
type listError string

func (listError) Error() string { return "a list of lines holds something that is no whole number" }

func (r *Profile) readCoveragePy(text []byte) error {
	var report struct {
		Files map[string]struct {
			Executed lineList `json:"executed_lines"`
			Missing  lineList `json:"missing_lines"`
			Excluded lineList `json:"excluded_lines"`
			Summary  struct {
				Covered *int `json:"covered_lines"`
			} `json:"summary"`
		} `json:"files"`
	}
	r.Format = "coverage.py"
	err := json.Unmarshal(text, &report)
	for name, file := range report.Files {
		slices.Sort(file.Excluded)
		executed := slices.DeleteFunc(file.Executed, func(line int) bool {
			_, excluded := slices.BinarySearch(file.Excluded, line)
			return excluded
		})
		// What runs but is no statement is the docstring, which comes first.
		if covered := file.Summary.Covered; covered != nil && *covered >= 0 && *covered < len(executed) {
			executed = executed[len(executed)-*covered:]
		}
		for i, line := range slices.Concat(executed, file.Missing) {
			if err == nil {
				err = r.mark(name, line, line, i < len(executed))
			}
		}
	}
	return err
}

func (r *Profile) readTarpaulin(text []byte) error {
	var report struct {
		Files []struct {
			Path   []string `json:"path"`
			Traces []struct {
				Line  *int `json:"line"`
				Stats struct {
					Line *float64 `json:"Line"`
				} `json:"stats"`
			} `json:"traces"`
		} `json:"files"`
	}
	r.Format = "tarpaulin"
	err := json.Unmarshal(text, &report)
	for _, file := range report.Files {
		name := path.Join(file.Path...)
		for _, trace := range file.Traces {
			if trace.Line == nil {
				err = cmp.Or(err, fmt.Errorf("a trace of %s has no line number", name))
			} else if err == nil && trace.Stats.Line != nil {
				err = r.mark(name, *trace.Line, *trace.Line, *trace.Stats.Line > 0)
			}
		}
	}
	return err
}

type istanbulFile struct {
	Statements map[string]struct {
		Start struct {
			Line *int `json:"line"`
		} `json:"start"`
	} `json:"statementMap"`
	Hits map[string]float64 `json:"s"`
	// Data wraps the rest in some versions.
	Data *istanbulFile `json:"data"`
}

// readIstanbul takes the map by itself, or inside Jest's results.
func (r *Profile) readIstanbul(text []byte, inJest bool) error {
	var jest struct {
		Files map[string]istanbulFile `json:"coverageMap"`
	}
	var into any = &jest.Files
	r.Format = "istanbul"
	if inJest {
		into = &jest
	}
	if err := json.Unmarshal(text, into); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(jest.Files)) {
		file := jest.Files[name]
		if file.Data != nil {
			file = *file.Data
		}
		if _, isSummary := jest.Files["total"]; file.Statements == nil && isSummary {
			return errors.New("a summary has no lines, which coverage-final.json and lcov.info do")
		} else if file.Statements == nil {
			return errUnknown
		}
		for id, statement := range file.Statements {
			line := statement.Start.Line
			if line == nil {
				return fmt.Errorf("a statement of %s has no line number", name)
			}
			if err := r.mark(name, *line, *line, file.Hits[id] > 0); err != nil {
				return err
			}
		}
	}
	return nil
}
