package coverage

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// simpleCovRuns returns the files of each run: those of the JSON formatter's one, or of each suite in .resultset.json.
func simpleCovRuns(top map[string]json.RawMessage) (runs []json.RawMessage) {
	if top["coverage"] != nil {
		return append(runs, top["coverage"])
	}
	for _, suite := range top {
		var run struct{ Coverage json.RawMessage }
		if json.Unmarshal(suite, &run) != nil || run.Coverage == nil {
			return nil
		}
		runs = append(runs, run.Coverage)
	}
	return runs
}

func isSimpleCov(top map[string]json.RawMessage) bool {
	runs := simpleCovRuns(top)
	return len(runs) > 0 && bytes.HasPrefix(runs[0], []byte("{"))
}

// readSimpleCov takes a count for each line. A line without code has null, and an excluded one "ignored".
func (r *Profile) readSimpleCov(top map[string]json.RawMessage) error {
	r.Format = "simplecov"
	for _, run := range simpleCovRuns(top) {
		var files map[string]struct{ Lines []any }
		if err := json.Unmarshal(run, &files); err != nil {
			return err
		}
		for name, file := range files {
			for i, line := range file.Lines {
				if line == nil || line == "ignored" {
					continue
				}
				hits, ok := line.(float64)
				if !ok {
					return fmt.Errorf("the count of line %d of %s is no number", i+1, name)
				}
				if err := r.mark(name, i+1, i+1, hits > 0); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
