// Package files decides which files count, what sort each is, and whether any has changed.
package files

import (
	"runtime"
	"sync/atomic"
	"time"

	"cairn/internal/base/parallel"
)

// Kind is what a path names, without following a link.
type Kind uint8

// The kinds of entry.
const (
	Missing Kind = iota
	Regular
	Folder
	Link
	Special
)

// StatInfo is a file's state as the file system gives it. Times are Unix nanoseconds.
type StatInfo struct {
	Size    int64
	ModTime int64
	// ChangeTime moves on every write, and no program can set it back.
	ChangeTime int64
	Inode      uint64
	Kind       Kind
}

// A write within one tick of the file system's clock can leave a stat data as it was.
const (
	fineTick   = 40 * time.Millisecond
	coarseTick = 3 * time.Second
)

// Settled reports whether the stat data was old enough at the given time that any later write changes it.
func (s StatInfo) Settled(at time.Time) bool {
	tick := fineTick
	if s.ChangeTime%int64(10*time.Millisecond) == 0 {
		tick = coarseTick
	}
	return s.ChangeTime < at.Add(-tick).UnixNano()
}

// statRun is how many paths a worker takes at a time.
const statRun = 128

// Stat calls visit with the stat data of each of n paths, from several goroutines at once.
func (t *Tree) Stat(n int, path func(i int) string, visit func(i int, info StatInfo)) {
	var next atomic.Int64
	work := func() error {
		stater := newStater(t.Root)
		defer stater.close()
		for {
			start := int(next.Add(statRun)) - statRun
			if start >= n {
				return nil
			}
			for i := start; i < min(start+statRun, n); i++ {
				visit(i, stater.stat(path(i)))
			}
		}
	}
	var workers parallel.Group
	for range min(runtime.GOMAXPROCS(0), n/statRun+1, 16) - 1 {
		workers.Go(work)
	}
	_ = work()
	if err := workers.Wait(); err != nil {
		panic(err) // A worker panicked. Here the caller can recover.
	}
}

// Stat is the stat data of the file at an absolute path, following links.
func Stat(path string) StatInfo { return statFollowing(path) }
