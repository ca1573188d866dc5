package process

import (
	"os/exec"
	"runtime"
)

// Open shows a file in the desktop's program for it, and does not wait for that to end.
func Open(file string) error {
	cmd := exec.Command("xdg-open", file)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", file)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", file)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
