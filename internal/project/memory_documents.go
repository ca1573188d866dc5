package project

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/merge"
	"cairn/internal/base/config"
	"cairn/internal/base/safefile"
	"cairn/internal/project/render"
)

// ShowDocument returns a document's text and hash.
func (p *Project) ShowDocument(ctx context.Context, name string) (render.Content, error) {
	content, err := recall(ctx, p, func(m *memory.Memory) (memory.Content, error) { return m.Show(name) })
	return render.Content(content), err
}

// WriteDocument replaces a document with text that was edited from the state with the hash base.
func (p *Project) WriteDocument(ctx context.Context, name, base, text string) (render.Written, error) {
	written, err := remember(ctx, p, func(m *memory.Memory) (memory.Written, error) { return m.Write(ctx, name, base, text) })
	return render.Written(written), err
}

// Versions lists a document's versions, newest first.
func (p *Project) Versions(ctx context.Context, name string) (render.Versions, error) {
	return recall(ctx, p, func(m *memory.Memory) (answer render.Versions, err error) {
		answer.Versions, err = m.Versions(name)
		return answer, err
	})
}

// Rollback returns a document to a version, and lists the versions after that.
func (p *Project) Rollback(ctx context.Context, name, version string) (render.Versions, error) {
	return remember(ctx, p, func(m *memory.Memory) (answer render.Versions, err error) {
		answer.Hash, err = m.Rollback(ctx, name, version)
		if err == nil {
			answer.Versions, err = m.Versions(name)
		}
		return answer, err
	})
}

// Lock takes or extends the writer's lease on a document.
func (p *Project) Lock(ctx context.Context, name string, ttl time.Duration) (render.Lease, error) {
	return remember(ctx, p, func(m *memory.Memory) (render.Lease, error) {
		lease, err := m.Lock(ctx, name, ttl)
		return render.Lease{Document: lease.Document, Holder: &lease.Holder, Expires: &lease.Expires}, err
	})
}

// Unlock ends the lease on a document; only with force if another writer holds it.
func (p *Project) Unlock(ctx context.Context, name string, force bool) (render.Lease, error) {
	return remember(ctx, p, func(m *memory.Memory) (render.Lease, error) {
		return render.Lease{Document: name}, m.Unlock(ctx, name, force)
	})
}

// Compact archives the older entries of each document past a size, or past the configured one for "".
func (p *Project) Compact(ctx context.Context, size string) (answer render.Archives, err error) {
	threshold := p.Config.Memory.Threshold()
	if size != "" {
		threshold, err = config.ParseSize(size)
		if err != nil {
			return answer, Usagef("the threshold %v", err)
		}
	}
	answer.Archives, err = remember(ctx, p, func(m *memory.Memory) ([]string, error) { return m.Compact(ctx, threshold) })
	return answer, err
}

// Restore puts an archive's entries back.
func (p *Project) Restore(ctx context.Context, archive string) (render.Archives, error) {
	return remember(ctx, p, func(m *memory.Memory) (render.Archives, error) {
		paths, entries, err := m.Restore(ctx, archive)
		return render.Archives{Archives: paths, Restored: &entries}, err
	})
}

// MemoryStatus reports each document's size, versions, lease and damage.
func (p *Project) MemoryStatus(ctx context.Context) (render.MemoryStatus, error) {
	status, err := recall(ctx, p, (*memory.Memory).Status)
	return render.MemoryStatus(status), err
}

// Repair mends each document that is damaged or has conflict markers.
func (p *Project) Repair(ctx context.Context) (render.Repaired, error) {
	return remember(ctx, p, func(m *memory.Memory) (answer render.Repaired, err error) {
		answer.Repaired, err = m.Repair(ctx)
		return answer, err
	})
}

// Clean removes old versions, expired leases and dead sessions.
func (p *Project) Clean(ctx context.Context) (render.Cleaned, error) {
	return remember(ctx, p, func(m *memory.Memory) (answer render.Cleaned, err error) {
		answer.Removed, err = m.Clean(ctx)
		return answer, err
	})
}

// Export returns the whole memory as one Markdown text.
func (p *Project) Export(ctx context.Context) (render.Content, error) {
	text, err := recall(ctx, p, (*memory.Memory).Export)
	return render.Content{Content: text}, err
}

// MergeDriver is the command to register with git for the memory's Markdown files. Where Cairn is
// absent or fails, git's own merge runs: a driver that only failed would leave one side, unmarked.
// Exit code 3 means that Cairn has written the markers itself.
const MergeDriver = `cairn memory merge %O %A %B %P || { test $? = 3 && exit 1; git merge-file -L ours -L base -L theirs %A %O %B; }`

// MergeFiles merges the files base and theirs into ours, as git asks of a merge driver. It opens no
// project, since in the middle of a merge the settings file may have conflicts of its own.
func MergeFiles(base, ours, theirs, name string) (render.Merged, error) {
	var texts [3][]byte
	for i, file := range []string{base, ours, theirs} {
		var err error
		texts[i], err = safefile.At(filepath.Dir(file)).Read(filepath.Base(file))
		if err != nil {
			return render.Merged{}, fmt.Errorf("cannot read a side of the merge: %w", err)
		}
		if sides, marked := merge.Split(texts[i]); marked {
			texts[i], _ = sides.Resolve(merge.Sides{})
		}
	}
	merged, conflicts := merge.Merge(texts[0], texts[1], texts[2], merge.Mark)
	return render.Merged{Path: name, Conflicts: conflicts}, safefile.At(filepath.Dir(ours)).Write(filepath.Base(ours), merged)
}
