package index

import (
	"context"
	"math/rand/v2"
	"slices"

	"cairn/internal/scan"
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
	files := make([]File, len(places))
	for i, place := range places {
		files[i] = x.files[place]
	}
	return x.audit(files, true)
}

func (x *Index) audit(files []File, trustStamps bool) (audit Audit, err error) {
	reader, err := x.tree.NewReader()
	if err != nil {
		return audit, err
	}
	defer reader.Close()
	stamps := make([]scan.Stamp, len(files))
	x.tree.Stat(len(files), func(i int) string { return files[i].Path }, func(i int, stamp scan.Stamp) { stamps[i] = stamp })
	for i, stamp := range stamps {
		switch file := &files[i]; {
		case stamp.Kind == scan.Missing || stamp.Kind == scan.Folder:
			audit.Deleted = append(audit.Deleted, file.Path)
		case trustStamps && !file.suspect(stamp) || file.matches(reader, stamp):
			audit.Consistent++
		default:
			audit.Stale = append(audit.Stale, file.Path)
		}
	}
	return audit, nil
}

// matches falls back on the stamp for a file whose content the index never read.
func (f *File) matches(reader *scan.Reader, now scan.Stamp) bool {
	if f.Hash == 0 {
		return f.Stamp == now
	}
	_, hash, _ := read(reader, scan.Entry{Path: f.Path, Stamp: now})
	return hash == f.Hash
}
