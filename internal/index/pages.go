package index

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"cairn/internal/base/varint"
)

// pageSpan is the mean number of records in a page.
const pageSpan = 64

// pagedList stores a sorted list as blobs of some dozens of records each. Loading it reads few
// rows, and saving it writes only the pages that changed: a page ends where a key's hash says so,
// which a change elsewhere in the list cannot move.
type pagedList[T any] struct {
	// prefix ends in a slash, and is followed in each blob's name by its first record's key.
	prefix string
	key    func(*T) string
	write  func(*T, *varint.Writer)
	read   func(*T, *varint.Reader)
}

// pageSums holds the checksum of each stored page, by name.
type pageSums map[string]uint64

const sumSize = 8

func (l pagedList[T]) load(x *Index, expected int) ([]T, pageSums, error) {
	items := make([]T, 0, expected)
	sums := pageSums{}
	var name string
	var page []byte
	bounds := []any{l.prefix, l.prefix[:len(l.prefix)-1] + "0"}
	err := x.each(
		"SELECT name, data FROM blobs WHERE name >= ? AND name < ? ORDER BY name",
		bounds,
		[]any{&name, &page},
		func() error {
			r := varint.NewReader(page)
			sums[name] = r.Word()
			if sums[name] != xxh3.Hash(r.Rest()) {
				return varint.ErrDamaged
			}
			for r.More() {
				items = slices.Grow(items, 1)[:len(items)+1]
				l.read(&items[len(items)-1], &r)
			}
			return r.Err()
		},
	)
	if err == nil && len(items) != expected {
		err = varint.ErrDamaged
	}
	return items, sums, err
}

func (l pagedList[T]) save(x *Index, items []T, stored pageSums) (pageSums, error) {
	sums := make(pageSums, len(stored))
	page := make(varint.Writer, sumSize, 8<<10)
	first := 0
	for i := range items {
		l.write(&items[i], &page)
		if i+1 < len(items) && xxh3.HashString(l.key(&items[i]))%pageSpan != 0 {
			continue
		}
		name := l.prefix + l.key(&items[first])
		sum := xxh3.Hash(page[sumSize:])
		sums[name] = sum
		if stored[name] != sum {
			binary.LittleEndian.PutUint64(page, sum)
			if err := x.SetBlob(name, page); err != nil {
				return nil, err
			}
		}
		page = page[:sumSize]
		first = i + 1
	}
	for name := range stored {
		if _, kept := sums[name]; !kept {
			if err := x.exec("DELETE FROM blobs WHERE name = ?", name); err != nil {
				return nil, err
			}
		}
	}
	return sums, nil
}

// Blob is the data kept under a name, or nil.
func (x *Index) Blob(name string) ([]byte, error) {
	var data []byte
	err := x.one("SELECT data FROM blobs WHERE name = ?", []any{name}, &data)
	return data, err
}

// SetBlob keeps data under a name. Call it inside Update or a sync's Derive.
func (x *Index) SetBlob(name string, data []byte) error {
	const put = "INSERT INTO blobs (name, data) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET data = excluded.data"
	return x.exec(put, name, data)
}
