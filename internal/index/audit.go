package index

import (
	"context"
	"math/rand/v2"
	"slices"

	"cairn/internal/source/files"
)

// Audit is how some of the index's files compare with the disk. The lists are in path order.
type Audit struct {
	Consistent     int
	Stale, Deleted []string
}

// Validate compares the content of every file with the index, whatever its stat data says, and marks
// the stale and deleted ones in file_tree.
func (x *Index) Validate(ctx context.Context) (Audit, error) {
	audit, err := x.audit(x.files, false)
	if err != nil || len(audit.Stale)+len(audit.Deleted) == 0 {
		return audit, err
	}
	return audit, x.Update(ctx, func() error {
		for status, paths := range map[string][]string{"stale": audit.Stale, "deleted": audit.Deleted} {
			for _, path := range paths {
				if file := x.File(path); file != nil {
					file.unread = true // The next sync then reads it and renews its row.
				}
				if err := x.exec("UPDATE file_tree SET status = ? WHERE path = ?", status, path); err != nil {
					return err
				}
			}
		}
		return x.save()
	})
}

// Sample audits n files taken at random, reading only those whose stat data moved.
func (x *Index) Sample(n int) (Audit, error) {
	ids := rand.Perm(len(x.files))[:min(n, len(x.files))]
	slices.Sort(ids)
	indexed := make([]File, len(ids))
	for i, id := range ids {
		indexed[i] = x.files[id]
	}
	return x.audit(indexed, true)
}

func (x *Index) audit(indexed []File, trustStat bool) (audit Audit, err error) {
	reader, err := x.tree.NewReader()
	if err != nil {
		return audit, err
	}
	defer reader.Close()
	infos := make([]files.StatInfo, len(indexed))
	x.tree.Stat(
		len(indexed),
		func(i int) string { return indexed[i].Path },
		func(i int, info files.StatInfo) { infos[i] = info },
	)
	for i, info := range infos {
		switch file := &indexed[i]; {
		case info.Kind == files.Missing || info.Kind == files.Folder:
			audit.Deleted = append(audit.Deleted, file.Path)
		case trustStat && !file.unread && file.Stat == info || file.matches(reader, info):
			audit.Consistent++
		default:
			audit.Stale = append(audit.Stale, file.Path)
		}
	}
	return audit, nil
}

// matches falls back on the stat data for a file whose content the index never read.
func (f *File) matches(reader *files.Reader, now files.StatInfo) bool {
	if f.Hash == 0 {
		return f.Stat == now
	}
	_, hash, _ := read(reader, files.Entry{Path: f.Path, Stat: now})
	return hash == f.Hash
}
