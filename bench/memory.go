package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/bench/harness"
)

func memoryCommand() *cobra.Command {
	var sizes []int
	var runs int
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Time each memory command, as a whole process, on memories of several sizes",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return harness.WithCairn(func(cairn, scratch string) error {
				return timeMemory(cairn, scratch, sizes, max(runs, 1))
			})
		},
	}
	cmd.Flags().IntSliceVar(&sizes, "decisions", []int{1000, 10000}, "the sizes of the memory")
	cmd.Flags().IntVar(&runs, "runs", 9, "the runs of each command, of which the median is shown")
	return cmd
}

// citedFiles is how many source files the decisions cite, in turn.
const citedFiles = 200

// memoryBench is a project whose memory is being timed.
type memoryBench struct{ cairn, dir string }

func (b memoryBench) run(stdin string, args ...string) (out []byte, wall, cpu time.Duration, err error) {
	cmd := exec.Command(b.cairn, args...)
	cmd.Stdin = strings.NewReader(stdin)
	start := time.Now()
	out, err = harness.Output(cmd, b.dir)
	if err != nil {
		return nil, 0, 0, err
	}
	return out, time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// fill writes source files and a log in which each decision cites a symbol, with its true fingerprint.
func (b memoryBench) fill(decisions int) error {
	cite := []string{"decide", "Seed"}
	for i := range citedFiles {
		name := fmt.Sprintf("part%d.py", i)
		text := fmt.Sprintf("def handle%d(job):\n    return job.run(%[1]d)\n", i) +
			strings.Repeat("\ndef other(job):\n    return job.size + 1\n", 100)
		if err := os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o644); err != nil {
			return err
		}
		cite = append(cite, "--cite", fmt.Sprintf("%s#handle%d", name, i))
	}
	if _, _, _, err := b.run("", cite...); err != nil {
		return err
	}
	file := filepath.Join(b.dir, ".workspace", "decisions", "decisions-log.md")
	seed, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	_, list, _ := strings.Cut(string(seed), "**Cites:**\n")
	citations := slices.Collect(strings.Lines(list))
	log := []byte("# Architectural & Design Decisions\n")
	context := []byte("# Workspace Context\n\n## Key Decisions\n")
	for i := range decisions {
		title := fmt.Sprintf("Give queue %d a retry limit of its own", i)
		context = fmt.Appendf(context, "- %s (2025-01-02) <!-- cairn: d-%012x -->\n", title, i)
		log = fmt.Appendf(log, "\n## Decision %03d: %s\n**Date:** 2025-01-02T03:04:05.000Z\n**Agent:** dev\n"+
			"**Context:** Story %d, the rework of uploads\n"+
			"**Decision:** Each job is tried again twice, and then parked for a person to look at\n"+
			"**Rationale:** The gateway drops one request in fifty under load\n"+
			"**Alternatives:** One limit for all queues\n**Impact:** Jobs must be safe to repeat\n"+
			"**Status:** active\n**ID:** d-%012x\n**Cites:**\n%s",
			i+1, title, i/10, i, citations[i%len(citations)])
	}
	return errors.Join(os.WriteFile(file, log, 0o644),
		os.WriteFile(filepath.Join(b.dir, ".workspace", "context", "shared-context.md"), context, 0o644))
}

// memoryLines are the timed commands. N stands for the run's number, and HASH for the log's hash.
var memoryLines = []string{
	"version", "decide Timed-N --cite part1.py#handle1", "decisions", "decisions --json",
	"decisions --topic gateway --limit 10",
	"decisions --file part7.py", "decisions --stale", "decisions confirm 2N", "decisions deprecate 3N", "note Remark-N",
	"progress --add Task-N",
	"quality --overall 8N", "handoff --to qa", "resume", "session start",
	`knowledge --type edges --data {"source_file":"partN.py","target_file":"part0.py","relation":"calls"}`,
	"knowledge --type edges",
	"phase enter --slice SN --phase plan", "phase status", "memory show decisions",
	"memory write decisions --base HASH", "memory search gateway",
	"memory versions decisions", "memory rollback decisions HASH", "memory lock quality", "memory status",
	"memory compact", "memory repair",
	"memory clean", "memory export", "context handle7",
}

func (b memoryBench) time(line string, runs int) (string, error) {
	var walls, cpus []time.Duration
	for n := range runs {
		var log struct{ Content, Hash string }
		if strings.Contains(line, "HASH") {
			out, _, _, err := b.run("", "memory", "show", "decisions", "--json")
			err = errors.Join(err, json.Unmarshal(out, &log))
			if err != nil {
				return "", err
			}
			log.Content += "One more line\n"
		}
		if strings.Contains(line, "rollback") { // There must be a change to undo.
			if _, _, _, err := b.run("", "decide", "Undone"); err != nil {
				return "", err
			}
		}
		args := strings.Fields(strings.NewReplacer("HASH", log.Hash, "N", fmt.Sprint(n)).Replace(line))
		_, wall, cpu, err := b.run(log.Content, args...)
		if err != nil {
			return "", err
		}
		walls = append(walls, wall)
		cpus = append(cpus, cpu)
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	return fmt.Sprintf(" %.0f (%.0f) |", walls[runs/2].Seconds()*1000, cpus[runs/2].Seconds()*1000), nil
}

func timeMemory(cairn, scratch string, sizes []int, runs int) error {
	head := "| command, ms: wall (CPU) |"
	rows := make([]string, len(memoryLines))
	for _, size := range sizes {
		head += fmt.Sprintf(" %d decisions |", size)
		b := memoryBench{cairn, filepath.Join(scratch, fmt.Sprint(size))}
		if _, err := harness.Git(scratch, "init", "-q", b.dir); err != nil {
			return err
		}
		if err := b.fill(size); err != nil {
			return err
		}
		for i, line := range memoryLines {
			cell, err := b.time(line, runs)
			if err != nil {
				return err
			}
			rows[i] += cell
		}
	}
	fmt.Printf("%s\n|---|%s\n", head, strings.Repeat("---|", len(sizes)))
	for i, line := range memoryLines {
		fmt.Printf("| `%.45s` |%s\n", line, rows[i])
	}
	return nil
}
