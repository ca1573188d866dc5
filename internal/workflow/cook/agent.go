package cook

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"cairn/internal/project"
)

// presets run each client headless with the prompt on stdin. They may edit files, and bypass nothing.
var presets = [][]string{
	{"claude", "-p", "--permission-mode", "acceptEdits"},
	{"codex", "exec", "--sandbox", "workspace-write", "-"},
	{"gemini", "--approval-mode", "auto_edit", "-p", "Do what the text above asks."},
	{"opencode", "run"},
}

// findAgent returns the agent's command line: the one given, else the named preset, else the first
// preset that is installed. Its program is absolute, since a worktree is another folder.
func findAgent(command, preset, current string) ([]string, error) {
	if command != "" {
		args, err := shellquote.Split(command)
		if err != nil || len(args) == 0 {
			return nil, project.Usagef("--agent-command %q is empty or has an open quote; "+
				"give a program and its arguments", command)
		}
		return locate(args, current)
	}
	var names []string
	for _, args := range presets {
		if found, err := locate(args, current); args[0] == preset || preset == "" && err == nil {
			return found, err
		}
		names = append(names, args[0])
	}
	if preset != "" {
		return nil, project.Usagef("no agent preset %q; give one of %s, or use --agent-command",
			preset, strings.Join(names, ", "))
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
