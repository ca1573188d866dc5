// Package harness holds what all the benchmarks need: the binary, other programs, and means.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Binary is the --cairn flag.
var Binary string

// WithCairn calls measure with the binary to measure and a scratch folder, which it removes after.
func WithCairn(measure func(cairn, scratch string) error) error {
	scratch, err := os.MkdirTemp("", "cairn-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	cairn := Binary
	if cairn == "" {
		cairn = filepath.Join(scratch, "cairn")
		if _, err := Output(exec.Command("go", "build", "-o", cairn, "cairn/cmd/cairn"), ""); err != nil {
			return err
		}
	}
	cairn, err = filepath.Abs(cairn)
	if err != nil {
		return err
	}
	return measure(cairn, scratch)
}

// Output runs a command in dir and returns what it printed; a failure carries its words.
func Output(cmd *exec.Cmd, dir string) ([]byte, error) {
	var stderr strings.Builder
	cmd.Dir = dir
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%s: %w: %s%.300s", strings.Join(cmd.Args, " "), err, stderr.String(), out)
	}
	return out, nil
}

// Git runs git in dir, and returns what it printed without the space around it.
func Git(dir string, args ...string) (string, error) {
	out, err := Output(exec.Command("git", args...), dir)
	return strings.TrimSpace(string(out)), err
}

// RepositoryName passes over a last folder that only says what it holds.
func RepositoryName(dir string) string {
	return filepath.Base(strings.TrimSuffix(strings.TrimSuffix(filepath.Clean(dir), ".git"), "/repo"))
}
