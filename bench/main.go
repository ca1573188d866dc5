// Bench measures the cairn binary: its accuracy on real tasks, and its speed beside its peers.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// binary is the --cairn flag.
var binary string

func main() {
	root := &cobra.Command{Use: "bench", Short: "Measure Cairn", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentFlags().StringVar(&binary, "cairn", "", "the `BINARY` to measure (default: build this checkout)")
	root.AddCommand(
		accuracyCommand(),
		agentsCommand(),
		breaksCommand(),
		complexityCommand(),
		graphCommand(),
		routesCommand(),
		healthCommand(),
		memoryCommand(),
		precedentsCommand(),
		riskCommand(),
		scaleCommand(),
		speedCommand(),
		trainCommand(),
		unusedCommand(),
		vectorsCommand(),
		whyCommand(),
		wineCommand(),
	)
	if root.Execute() != nil {
		os.Exit(1)
	}
}

// withCairn calls measure with the binary to measure and a scratch folder, which it removes after.
func withCairn(measure func(cairn, scratch string) error) error {
	scratch, err := os.MkdirTemp("", "cairn-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	cairn := binary
	if cairn == "" {
		cairn = filepath.Join(scratch, "cairn")
		if _, err := output(exec.Command("go", "build", "-o", cairn, "cairn/cmd/cairn"), ""); err != nil {
			return err
		}
	}
	cairn, err = filepath.Abs(cairn)
	if err != nil {
		return err
	}
	return measure(cairn, scratch)
}

// output runs a command in dir and returns what it printed; a failure carries its words.
func output(cmd *exec.Cmd, dir string) ([]byte, error) {
	var stderr strings.Builder
	cmd.Dir = dir
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%s: %w: %s%.300s", strings.Join(cmd.Args, " "), err, stderr.String(), out)
	}
	return out, nil
}
