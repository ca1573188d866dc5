// Package parallel runs goroutines whose panics cannot end the process.
package parallel

import (
	"fmt"

	"golang.org/x/sync/errgroup"
)

// Group is an errgroup.Group that turns a panic into the error that Wait returns. A recover in the
// caller does not cover other goroutines, so without it one bug would end the MCP server.
type Group struct{ errgroup.Group }

// Go runs work in a new goroutine.
func (g *Group) Go(work func() error) {
	g.Group.Go(func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		return work()
	})
}
