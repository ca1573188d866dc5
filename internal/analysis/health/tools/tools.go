// Package tools runs a project's own coverage, lint, build and benchmark commands, and reads their output.
package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cairn/internal/analysis/health/metrics"
	"cairn/internal/base/config"
	"cairn/internal/base/process"
	"cairn/internal/base/secret"
)

// maxOutput bounds what is kept of a command's output, in bytes.
const maxOutput = 16 << 20

// Results are the metrics that the commands gave.
type Results struct {
	// Lint counts the warnings by file, and is nil if the linter did not run.
	Lint        map[string]int
	CompileTime *metrics.Duration
	BinarySize  *int64
	Benchmarks  map[string]metrics.Duration
	// Failures says, by the metric's key, why there is none.
	Failures map[string]string
}

// Runner runs commands in one project.
type Runner struct {
	// Root and Out are absolute. Out is an empty folder for what the commands write.
	Root, Out string
	Commands  config.Metrics
	Env       []string
	// Locate maps a path that a linter printed onto the project's, or gives "".
	Locate func(path string) string
	// Announce is told of each command before it starts.
	Announce func(format string, args ...any)
}

// Run runs every command. One that fails leaves its metric out; only an interruption is an error.
func (r Runner) Run(ctx context.Context) (Results, error) {
	results := Results{Failures: map[string]string{}}
	fail := func(key string, err error) bool {
		if err != nil {
			results.Failures[key] = err.Error()
		}
		return err != nil
	}
	start := time.Now()
	if _, err := r.run(ctx, "build", r.Commands.Build); !fail("compile_time", err) {
		results.CompileTime = new(metrics.Duration(time.Since(start).Seconds()))
		results.BinarySize, err = r.binarySize()
		fail("binary_size", err)
	} else {
		fail("binary_size", errors.New("there was no build"))
	}
	_, err := r.run(ctx, "coverage", r.Commands.Coverage)
	fail("test_coverage", err)
	output, err := r.run(ctx, "lint", r.Commands.Lint)
	// A linter fails when it finds something.
	warnings := CountWarnings(output, r.Locate)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && len(warnings) > 0 || !fail("lint_warnings", err) {
		results.Lint = warnings
	}
	output, err = r.run(ctx, "benchmark", r.Commands.Benchmark)
	if !fail("benchmark_results", err) {
		results.Benchmarks = ReadBenchmarks(output)
	}
	return results, ctx.Err()
}

func (r Runner) run(ctx context.Context, name, line string) (output string, err error) {
	switch strings.ToLower(strings.TrimSpace(line)) {
	case "":
		return "", fmt.Errorf("no command is known; set metrics.%s in %s", name, config.FileName)
	case config.Off, "false", "no":
		return "", fmt.Errorf("metrics.%s is off in %s", name, config.FileName)
	}
	r.Announce("running %s", line)
	tail := &process.Tail{Size: maxOutput}
	err = process.Command{
		Args: process.Shell(line), Dir: r.Root,
		Env:    slices.Concat(r.Env, []string{Variable + "=" + r.Out, "NO_COLOR=1"}),
		Stdout: tail, Stderr: tail, Limit: r.Commands.Limit(),
	}.Run(ctx)
	output = tail.String()
	if err != nil {
		return output, fmt.Errorf("the %s command failed: %w%s", name, err, lastWords(output))
	}
	return output, nil
}

func lastWords(output string) string {
	const lines, width = 3, 240
	all := strings.Split(strings.TrimSpace(output), "\n")
	text, _ := secret.Redact(strings.Join(all[max(0, len(all)-lines):], "\n"))
	text = strings.Join(strings.Fields(text), " ")
	if text == "" {
		return ""
	}
	return ": " + strings.ToValidUTF8(text[max(0, len(text)-width):], "")
}

// binarySize is that of the named binary, or else of the largest program where the default builds leave theirs.
func (r Runner) binarySize() (*int64, error) {
	if r.Commands.Binary != "" {
		info, err := os.Stat(filepath.Join(r.Root, r.Commands.Binary))
		if err != nil || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("the build left no file %s; fix metrics.binary in %s", r.Commands.Binary,
				config.FileName)
		}
		return new(info.Size()), nil
	}
	var largest int64
	for _, folder := range []string{filepath.Join(r.Out, "bin"), filepath.Join(r.Root, "target", "release")} {
		entries, _ := os.ReadDir(folder) // A folder that is absent holds no program.
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() &&
				(info.Mode()&0o100 != 0 || filepath.Ext(entry.Name()) == ".exe") {
				largest = max(largest, info.Size())
			}
		}
	}
	if largest == 0 {
		return nil, fmt.Errorf("no program was found; set metrics.binary in %s", config.FileName)
	}
	return &largest, nil
}

// Apply puts the metrics in a measurement. Results of no run give the way to get each.
func (results Results) Apply(m *metrics.Metrics) {
	m.CompileTime = results.CompileTime
	m.BinarySize = results.BinarySize
	m.Benchmarks = results.Benchmarks
	if results.Lint != nil {
		m.LintWarnings = new(0)
	}
	for _, n := range results.Lint {
		*m.LintWarnings += n
	}
	for key, why := range results.Failures {
		m.Unavailable[key] = why
	}
	if results.Failures == nil {
		for _, key := range [...]string{"lint_warnings", "compile_time", "binary_size", "benchmark_results"} {
			m.Unavailable[key] = "run 'cairn metrics --run'"
		}
	} else if results.Failures["test_coverage"] != "" {
		m.TestCoverage = nil
	}
}
