//go:build unix

package process

import (
	"errors"
	"io"
	"os"
	"testing"
	"time"
)

// The pipe reaches its end only when every process that inherited it is gone.
func TestNoChildOutlivesTheRun(t *testing.T) {
	for line, want := range map[string]error{"sleep 600 & sleep 600": ErrTimeout, "sleep 600 &": nil} {
		read, write, _ := os.Pipe()
		limit := map[bool]time.Duration{true: 100 * time.Millisecond}[want != nil]
		if err := (Command{Args: Shell(line), Stdout: write, Limit: limit}).Run(t.Context()); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", line, err, want)
		}
		write.Close()
		_ = read.SetReadDeadline(time.Now().Add(20 * time.Second))
		if _, err := io.ReadAll(read); err != nil {
			t.Errorf("%s left a child: %v", line, err)
		}
	}
}
