package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell returns the arguments that have the system's shell run a line.
func Shell(line string) []string { return []string{"cmd", "/S", "/C", line} }

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	if len(cmd.Args) == 4 && cmd.Args[0] == "cmd" {
		// The shell does not undo the quoting that other programs expect.
		cmd.SysProcAttr.CmdLine = `cmd /S /C "` + cmd.Args[3] + `"`
	}
}

func interrupt(p *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
}

// killChildren does nothing: Windows finds children only through a living parent.
func killChildren(*os.Process) {}

// tether does nothing here: a step outlives a Cairn that is killed outright.
func tether(*exec.Cmd) (release func(), err error) { return func() {}, nil }
