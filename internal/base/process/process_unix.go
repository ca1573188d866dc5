//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// Shell returns the arguments that have the system's shell run a line.
func Shell(line string) []string { return []string{"sh", "-c", line} }

// runInGroup has a watcher in the group wait on a pipe that only this process holds open. When this process dies,
// however it dies, the watcher ends the group.
func runInGroup(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	watched, held, err := os.Pipe()
	if err != nil {
		return err
	}
	defer watched.Close()
	defer held.Close()
	const watch = `( (read -r _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-`
	cmd.Args = append([]string{"sh", "-c", watch, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
	cmd.ExtraFiles = []*os.File{watched}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err = cmd.Run()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails when the group is empty, as is usual.
	}
	return err
}
