package main

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"cairn/bench/harness"
)

// cost is what one whole process took.
type cost struct {
	wall time.Duration
	// processor includes its children's. sideBySide gives the sum of all rounds.
	processor time.Duration
	// peak is the most memory that it held, in bytes, or 0 where the system does not say.
	peak int64
}

func measure(cmd *exec.Cmd, dir string) (cost, error) {
	start := time.Now()
	const verdictIsNo = 3
	if _, err := harness.Output(cmd, dir); err != nil && cmd.ProcessState.ExitCode() != verdictIsNo {
		return cost{}, err
	}
	state := cmd.ProcessState
	return cost{wall: time.Since(start), processor: state.UserTime() + state.SystemTime(), peak: peakMemory(state)}, nil
}

// sideBySide runs each trial in turn, round after round, so that a busy machine slows them alike.
// It gives each one's median time and highest peak.
func sideBySide(rounds int, trials ...func() (cost, error)) ([]cost, error) {
	times := make([][]time.Duration, len(trials))
	costs := make([]cost, len(trials))
	for range rounds {
		for i, trial := range trials {
			taken, err := trial()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], taken.wall)
			costs[i].processor += taken.processor
			costs[i].peak = max(costs[i].peak, taken.peak)
		}
	}
	for i := range costs {
		slices.Sort(times[i])
		costs[i].wall = times[i][rounds/2]
	}
	return costs, nil
}

func folderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}

func showTime(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func showSize(bytes int64) string { return fmt.Sprintf("%.0f MiB", float64(bytes)/(1<<20)) }

func showRatio(ours, theirs float64) string {
	switch {
	case ours == 0 || theirs == 0:
		return "-"
	case ours < theirs/2:
		return fmt.Sprintf("1/%.1f", theirs/ours)
	}
	return fmt.Sprintf("%.2f x", ours/theirs)
}
