package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy marks a lock that another process held for the whole wait.
var ErrBusy = errors.New("another process holds the lock")

const lockRetry = 3 * time.Millisecond

// Lock takes the operating system's exclusive lock on name, waiting until ctx ends; with a ctx that
// has ended it tries once. The lock is freed by unlock or by the death of the process. Its file is
// never deleted, since two processes could then lock two different files.
func (r Root) Lock(ctx context.Context, name string) (unlock func(), err error) {
	if _, err := r.statFile(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	folder, err := r.makeFolder(path.Dir(name))
	if err != nil {
		return nil, err
	}
	_ = folder.Close()

	lock := flock.New(r.Path(name), flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err == nil && !held {
		held, err = lock.TryLockContext(ctx, lockRetry)
	}
	switch {
	case held:
		return func() { _ = lock.Unlock() }, nil
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return nil, fmt.Errorf("%w %s; try again when it has finished (%w)", ErrBusy, name, err)
	default:
		return nil, fmt.Errorf("lock %s: %w", name, err)
	}
}
