package cook

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"cairn/internal/project"
)

// preset runs a client headless with the prompt on stdin. It may edit files, and bypasses nothing.
type preset struct {
	args []string
	// allowFlag comes before each rule that approves a tool, and allowRule is that rule for a shell command's first
	// words. They are empty for a client whose sandbox or own settings decide.
	allowFlag, allowRule string
}

var presets = []preset{
	{
		args:      []string{"claude", "-p", "--permission-mode", "acceptEdits", "--allowedTools", "mcp__cairn"},
		allowFlag: "--allowedTools", allowRule: "Bash(%s:*)",
	},
	{args: []string{"codex", "exec", "--sandbox", "workspace-write", "-"}},
	{
		args:      []string{"gemini", "--approval-mode", "auto_edit", "-p", "Do what the text above asks."},
		allowFlag: "--allowed-tools", allowRule: "run_shell_command(%s)",
	},
	{args: []string{"opencode", "run"}},
	{
		args:      []string{"copilot", "--no-ask-user", "--allow-tool", "write", "--allow-tool", "cairn"},
		allowFlag: "--allow-tool", allowRule: "shell(%s:*)",
	},
}

// readingCommands are approved beside the project's tests. Some clients' file tools refuse what git ignores, as it
// does the analysis, so cat is among them.
var readingCommands = []string{"cat", "git diff", "cairn context", "cairn symbol", "cairn impact", "cairn check"}

// commandLine approves the reading commands, and each program of the given shell lines with its arguments.
func (p preset) commandLine(lines []string) []string {
	args := slices.Clone(p.args)
	if p.allowFlag == "" {
		return args
	}
	commands := slices.Clone(readingCommands)
	isSeparator := func(r rune) bool { return strings.ContainsRune("&|;\n", r) }
	for _, command := range strings.FieldsFunc(strings.Join(lines, "\n"), isSeparator) {
		command, _, _ = strings.Cut(command, " ./...") // One package may be tested too.
		command = strings.TrimSpace(command)
		// Brackets and commas would end the rule.
		if command != "" && !strings.ContainsAny(command, "(),") && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	for _, command := range commands {
		args = append(args, p.allowFlag, fmt.Sprintf(p.allowRule, command))
	}
	return args
}

// findAgent returns the agent's command line: the one given, else the named preset, else the first preset that is
// installed. A preset may run the allowed shell lines. Its program is absolute, since a worktree is another folder.
func findAgent(command, name, current string, allowed []string) ([]string, error) {
	if command != "" {
		args, err := shellquote.Split(command)
		if err != nil || len(args) == 0 {
			return nil, project.Usagef("--agent-command %q is empty or has an open quote; "+
				"give a program and its arguments", command)
		}
		return locate(args, current)
	}
	var names []string
	for _, p := range presets {
		if found, err := locate(p.commandLine(allowed), current); p.args[0] == name || name == "" && err == nil {
			return found, err
		}
		names = append(names, p.args[0])
	}
	if name != "" {
		return nil, project.Usagef("no agent preset %q; give one of %s, or use --agent-command",
			name, strings.Join(names, ", "))
	}
	return nil, errors.New("no agent is on PATH; install one of " + strings.Join(names, ", ") +
		", or give --agent-command")
}

func locate(args []string, current string) ([]string, error) {
	program := args[0]
	if strings.ContainsAny(program, `/\`) && !filepath.IsAbs(program) {
		program = filepath.Join(current, program)
	}
	found, err := exec.LookPath(program)
	if err != nil {
		return nil, fmt.Errorf("the agent program %q was not found; install it, or give another with --agent-command",
			args[0])
	}
	return append([]string{found}, args[1:]...), nil
}
