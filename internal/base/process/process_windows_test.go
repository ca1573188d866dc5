package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test program stand in for a step: one that starts a child, and may wait for it.
func TestMain(m *testing.M) {
	switch role := os.Getenv("PROCESS_TEST_ROLE"); role {
	case "":
		m.Run()
	case "child":
		time.Sleep(10 * time.Minute)
	default:
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), "PROCESS_TEST_ROLE=child")
		child.Stdout = os.Stdout
		if child.Start() != nil {
			os.Exit(1)
		}
		if role == "waiting" {
			_ = child.Wait()
		}
	}
}

// The pipe reaches its end only when every process that inherited it is gone.
func TestNoChildOutlivesTheRun(t *testing.T) {
	for role, want := range map[string]error{"waiting": ErrTimeout, "leaving": nil} {
		read, write, _ := os.Pipe()
		c := Command{Args: os.Args[:1], Env: append(os.Environ(), "PROCESS_TEST_ROLE="+role), Stdout: write}
		if want != nil {
			c.Limit = 3 * time.Second
		}
		if err := c.Run(t.Context()); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", role, err, want)
		}
		write.Close()
		ended := make(chan struct{})
		go func() { _, _ = io.ReadAll(read); close(ended) }()
		select {
		case <-ended:
		case <-time.After(20 * time.Second):
			t.Errorf("%s left a child", role)
		}
	}
}

func TestTheShellGetsItsLineAsWritten(t *testing.T) {
	var out strings.Builder
	err := Command{Args: Shell(`echo "a b" && echo c`), Stdout: &out}.Run(t.Context())
	if got := strings.Join(strings.Fields(out.String()), " "); err != nil || got != `"a b" c` {
		t.Errorf("got %q, %v", got, err)
	}
}
