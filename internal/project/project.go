// Package project holds an open project and its operations. Every door calls these, so the command
// line, the MCP server and the hooks give the same answers.
package project

import (
	"context"
	"errors"
	"fmt"

	"cairn/internal/base/config"
	"cairn/internal/base/git"
	"cairn/internal/index"
	"cairn/internal/source/history"
)

// Options says which project to open and who is listening.
type Options struct {
	// Root is the folder that the user named, or "" to find it from Dir.
	Root string
	// Dir is the current folder.
	Dir string
	// Notify receives remarks that are no part of the answer. It may be nil.
	Notify func(message string)
	// Progress is told how far a sync has come. It may be nil.
	Progress func(done, total int)
	// Writer signs what is written to the memory.
	Writer Writer
	// NoWait never waits for a first index, a large sync, git's history or another process's sync.
	// The memory answers without them; an operation on the map fails with index.ErrUnready.
	NoWait bool
}

// Project is one project for the length of one request. It is not safe for concurrent use.
type Project struct {
	// Root is absolute, with links resolved.
	Root   string
	Config config.Config
	// Repo is nil outside git.
	Repo *git.Repo

	options Options
	index   *index.Index
	synced  bool
	history *history.Log
	// wrote is set by an operation that has changed users' data, and so must not be run twice.
	wrote bool
	// said holds the remarks that notifyOnce has made.
	said []string
}

// Open finds the project and reads its settings. The index opens when an operation first needs it.
func Open(options Options) (*Project, error) {
	root, err := findRoot(options.Root, options.Dir)
	if err != nil {
		return nil, err
	}
	settings, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	return &Project{Root: root, Config: settings, Repo: git.Find(root), options: options}, nil
}

// Close releases the index. A later operation opens and syncs it again.
func (p *Project) Close() error {
	x := p.index
	if x == nil {
		return nil
	}
	p.index = nil
	p.synced = false
	p.history = nil
	return x.Close()
}

func (p *Project) notify(format string, args ...any) {
	if p.options.Notify != nil {
		p.options.Notify(fmt.Sprintf(format, args...))
	}
}

// UsageError is a request that is wrong in itself, whatever the state of the project.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Usagef makes a UsageError.
func Usagef(format string, args ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}

// With opens a project for one operation and closes it after. If the index turns out to be
// damaged, it is rebuilt and the operation runs again.
func With[T any](ctx context.Context, options Options, operation func(*Project) (T, error)) (T, error) {
	project, err := Open(options)
	if err != nil {
		var none T
		return none, err
	}
	result, err := operation(project)
	if x := project.index; x != nil && index.Damaged(err) {
		_ = project.Close() // Closing a damaged database may fail too.
		if failed := x.Discard(ctx); failed != nil || project.wrote {
			return result, errors.Join(err, failed)
		}
		result, err = operation(project)
	}
	return result, errors.Join(err, project.Close())
}
