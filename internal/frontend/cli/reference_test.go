package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func writeFlags(out *strings.Builder, flags *pflag.FlagSet) {
	rows := ""
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		if !flag.Hidden {
			rows += strings.ReplaceAll(fmt.Sprintf("\x00 `%s` \x00 %s \x00\n", name,
				strings.ReplaceAll(usage, "|", `\|`)), "\x00", "|")
		}
	})
	if rows != "" {
		out.WriteString("\n| flag | |\n|---|---|\n" + rows)
	}
}

func writeCommand(out *strings.Builder, cmd *cobra.Command) {
	if cmd.Runnable() || cmd.Name() == "completion" {
		fmt.Fprintf(out, "\n### `%s %s`\n\n%s.\n", cmd.Parent().CommandPath(), cmd.Use, cmd.Short)
		writeFlags(out, cmd.LocalFlags())
	}
	for _, inner := range cmd.Commands() {
		if cmd.Name() != "completion" {
			writeCommand(out, inner)
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	const file = "../../../docs/commands.md"
	var out strings.Builder
	root := Commands()
	out.WriteString("<!-- Generated: UPDATE_SCRIPTS=1 go test ./internal/frontend/cli. DO NOT EDIT. " +
		"-->\n# Commands\n\nEvery command takes these flags.\n")
	writeFlags(&out, root.PersistentFlags())
	for _, group := range append(root.Groups(), &cobra.Group{Title: "Others"}) {
		fmt.Fprintf(&out, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				writeCommand(&out, cmd)
			}
		}
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		if err := os.WriteFile(file, []byte(out.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if kept, err := os.ReadFile(file); err != nil || string(kept) != out.String() {
		t.Errorf("%s is out of date (%v); run UPDATE_SCRIPTS=1 go test ./internal/frontend/cli", file, err)
	}
}
