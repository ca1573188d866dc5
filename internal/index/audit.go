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

// Validate compares the content of every file with the index, whatever its stamp says, and marks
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

// Sample audits n files taken at random, reading only those whose stamps moved.
func (x *Index) Sample(n int) (Audit, error) {
	places := rand.Perm(len(x.files))[:min(n, len(x.files))]
	slices.Sort(places)
	indexed := make([]File, len(places))
	for i, place := range places {
		indexed[i] = x.files[place]
	}
	return x.audit(indexed, true)
}

func (x *Index) audit(indexed []File, trustStamps bool) (audit Audit, err error) {
	reader, err := x.tree.NewReader()
	if err != nil {
		return audit, err
	}
	defer reader.Close()
	stamps := make([]files.StatInfo, len(indexed))
	x.tree.Stat(len(indexed), func(i int) string { return indexed[i].Path }, func(i int, stamp files.StatInfo) { stamps[i] = stamp })
	for i, stamp := range stamps {
		switch file := &indexed[i]; {
		case stamp.Kind == files.Missing || stamp.Kind == files.Folder:
			audit.Deleted = append(audit.Deleted, file.Path)
		case trustStamps && !file.unread && file.Stat == stamp || file.matches(reader, stamp):
			audit.Consistent++
		default:
			audit.Stale = append(audit.Stale, file.Path)
		}
	}
	return audit, nil
}

// matches falls back on the stamp for a file whose content the index never read.
func (f *File) matches(reader *files.Reader, now files.StatInfo) bool {
	if f.Hash == 0 {
		return f.Stat == now
	}
	_, hash, _ := read(reader, files.Entry{Path: f.Path, Stat: now})
	return hash == f.Hash
}
