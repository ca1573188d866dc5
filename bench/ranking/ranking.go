// Package ranking trains the models of context, and scores its answers on real tasks.
package ranking

import "github.com/spf13/cobra"

// Commands are this package's subcommands of bench.
func Commands() []*cobra.Command {
	return []*cobra.Command{accuracyCommand(), precedentsCommand(), trainCommand(), vectorsCommand()}
}
