//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// Shell returns the arguments that have the system's shell run a line.
func Shell(line string) []string { return []string{"sh", "-c", line} }

func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func interrupt(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGTERM) }

// sweep fails when the group is empty, which is the usual case.
func sweep(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
