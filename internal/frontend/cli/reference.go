package cli

import "github.com/spf13/cobra"

// Commands is the tree of commands, for generating man pages and the reference.
func Commands() *cobra.Command {
	root := (&door{}).rootCommand()
	root.DisableAutoGenTag = true
	root.InitDefaultCompletionCmd()
	return root
}
