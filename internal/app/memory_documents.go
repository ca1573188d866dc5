package app

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"cairn/internal/brief"
	"cairn/internal/config"
	"cairn/internal/memory"
	"cairn/internal/memory/merge"
	"cairn/internal/safefile"
)

// ShowDocument returns a document's text and hash.
func (p *Project) ShowDocument(ctx context.Context, name string) (brief.Content, error) {
	content, err := recall(ctx, p, func(m *memory.Memory) (memory.Content, error) { return m.Show(name) })
	return brief.Content(content), err
}

// WriteDocument replaces a document with text that was edited from the state with the hash base.
func (p *Project) WriteDocument(ctx context.Context, name, base, text string) (brief.Written, error) {
	written, err := remember(ctx, p, func(m *memory.Memory) (memory.Written, error) { return m.Write(ctx, name, base, text) })
	return brief.Written(written), err
}

// Versions lists a document's versions, newest first.
func (p *Project) Versions(ctx context.Context, name string) (brief.Versions, error) {
	return recall(ctx, p, func(m *memory.Memory) (answer brief.Versions, err error) {
		answer.Versions, err = m.Versions(name)
		return answer, err
	})
}

// Rollback returns a document to a version, and lists the versions after that.
func (p *Project) Rollback(ctx context.Context, name, version string) (brief.Versions, error) {
	return remember(ctx, p, func(m *memory.Memory) (answer brief.Versions, err error) {
		if answer.Hash, err = m.Rollback(ctx, name, version); err == nil {
			answer.Versions, err = m.Versions(name)
		}
		return answer, err
	})
}

// Lock takes or extends the writer's lease on a document.
func (p *Project) Lock(ctx context.Context, name string, ttl time.Duration) (brief.Lease, error) {
	return remember(ctx, p, func(m *memory.Memory) (brief.Lease, error) {
		lease, err := m.Lock(ctx, name, ttl)
		return brief.Lease{Document: lease.Document, Holder: &lease.Holder, Expires: &lease.Expires}, err
	})
}

// Unlock ends the lease on a document; only with force if another writer holds it.
func (p *Project) Unlock(ctx context.Context, name string, force bool) (brief.Lease, error) {
	return remember(ctx, p, func(m *memory.Memory) (brief.Lease, error) {
		return brief.Lease{Document: name}, m.Unlock(ctx, name, force)
	})
}

// Compact archives the older entries of each document past a size, or past the configured one for "".
func (p *Project) Compact(ctx context.Context, size string) (answer brief.Archives, err error) {
	threshold := p.Config.Memory.Threshold()
	if size != "" {
		if threshold, err = config.ParseSize(size); err != nil {
			return answer, Usagef("the threshold %v", err)
		}
	}
	answer.Archives, err = remember(ctx, p, func(m *memory.Memory) ([]string, error) { return m.Compact(ctx, threshold) })
	return answer, err
}

// Restore puts an archive's entries back.
func (p *Project) Restore(ctx context.Context, archive string) (brief.Archives, error) {
	return remember(ctx, p, func(m *memory.Memory) (brief.Archives, error) {
		paths, entries, err := m.Restore(ctx, archive)
		return brief.Archives{Archives: paths, Restored: &entries}, err
	})
}

// MemoryStatus reports each document's size, versions, lease and damage.
func (p *Project) MemoryStatus(ctx context.Context) (brief.MemoryStatus, error) {
	status, err := recall(ctx, p, (*memory.Memory).Status)
	return brief.MemoryStatus(status), err
}

// Repair mends each document that is damaged or has conflict markers.
func (p *Project) Repair(ctx context.Context) (brief.Repaired, error) {
	return remember(ctx, p, func(m *memory.Memory) (answer brief.Repaired, err error) {
		answer.Repaired, err = m.Repair(ctx)
		return answer, err
	})
}

// Clean removes old versions, expired leases and dead sessions.
func (p *Project) Clean(ctx context.Context) (brief.Cleaned, error) {
	return remember(ctx, p, func(m *memory.Memory) (answer brief.Cleaned, err error) {
		answer.Removed, err = m.Clean(ctx)
		return answer, err
	})
}

// Export returns the whole memory as one Markdown text.
func (p *Project) Export(ctx context.Context) (brief.Content, error) {
	text, err := recall(ctx, p, (*memory.Memory).Export)
	return brief.Content{Content: text}, err
}

// MergeDriver is the command to register with git for the memory's Markdown files. Where Cairn is
// absent or fails, git's own merge runs: a driver that only failed would leave one side, unmarked.
// Exit code 3 means that Cairn has written the markers itself.
const MergeDriver = `cairn memory merge %O %A %B %P || { test $? = 3 && exit 1; git merge-file -L ours -L base -L theirs %A %O %B; }`

// MergeFiles merges the files base and theirs into ours, as git asks of a merge driver. It opens no
// project, since in the middle of a merge the settings file may have conflicts of its own.
func MergeFiles(base, ours, theirs, name string) (brief.Merged, error) {
	var texts [3][]byte
	for i, file := range []string{base, ours, theirs} {
		var err error
		if texts[i], err = safefile.At(filepath.Dir(file)).Read(filepath.Base(file)); err != nil {
			return brief.Merged{}, fmt.Errorf("cannot read a side of the merge: %w", err)
		}
		if sides, marked := merge.Split(texts[i]); marked {
			texts[i], _ = sides.Resolve(merge.Sides{})
		}
	}
	merged, conflicts := merge.Merge(texts[0], texts[1], texts[2], merge.Mark)
	return brief.Merged{Path: name, Conflicts: conflicts}, safefile.At(filepath.Dir(ours)).Write(filepath.Base(ours), merged)
}
