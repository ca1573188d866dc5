package cli

import "github.com/spf13/cobra"

func (d *door) mapCommands() []*cobra.Command {
	return nil
}
