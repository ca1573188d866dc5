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

// killChildren fails when the group is empty, which is the usual case.
func killChildren(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

// tether has a watcher in the group wait on a pipe that only this process holds open. When this
// process dies, however it dies, the watcher ends the group.
func tether(cmd *exec.Cmd) (release func(), err error) {
	watched, held, err := os.Pipe()
	if err != nil || cmd.Err != nil {
		return func() {}, err
	}
	const watch = `( (read -r _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-`
	cmd.Path, cmd.Args, cmd.ExtraFiles = "/bin/sh", append([]string{"sh", "-c", watch, "sh", cmd.Path}, cmd.Args[1:]...), []*os.File{watched}
	return func() { _, _ = watched.Close(), held.Close() }, nil
}
