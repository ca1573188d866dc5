// Package trace tells where a command's time went. It is off, and costs nothing, until Start is called.
package trace

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

type step struct {
	name        string
	start, took time.Duration
}

// maxSteps bounds a trace, since a server runs for days.
const maxSteps = 1000

var (
	on     atomic.Bool
	mutex  sync.Mutex
	steps  []*step
	launch = time.Now()
)

// Start records the steps of this process from now on.
func Start() { on.Store(true) }

// Step notes that some work begins. Call the result when it ends: defer trace.Step("rank files")().
func Step(name string) (end func()) {
	if !on.Load() {
		return func() {}
	}
	mutex.Lock()
	defer mutex.Unlock()
	s := &step{name: name, start: time.Since(launch)}
	if len(steps) < maxSteps {
		steps = append(steps, s)
	}
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		s.took = time.Since(launch) - s.start
	}
}

// Write prints the steps in the order in which they began. One may be part of another, or run beside it.
func Write(out io.Writer) {
	if !on.Load() {
		return
	}
	mutex.Lock()
	defer mutex.Unlock()
	_, _ = fmt.Fprintln(out, "   at ms  took ms")
	for _, s := range append(steps, &step{name: "in all", took: time.Since(launch)}) {
		_, _ = fmt.Fprintf(out, "%8.1f %8.1f  %s\n", 1000*s.start.Seconds(), 1000*s.took.Seconds(), s.name)
	}
}
