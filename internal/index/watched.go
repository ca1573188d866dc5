package index

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"cairn/internal/base/varint"
)

// The keys that each file's links depend on are kept in a few blobs, chosen by the hash of its
// path: changing one file rewrites one blob, and finding a key's watchers reads few rows.
const (
	watchedBlobs  = 128
	watchedPrefix = "watched/"
	watchedRange  = "name >= 'watched/' AND name < 'watched0'"
)

// watchTable holds new keys by blob and path. Nil keys delete a path.
type watchTable [watchedBlobs]map[string][]uint32

func (t *watchTable) set(path string, keys []uint32) {
	blob := &t[xxh3.HashString(path)%watchedBlobs]
	if *blob == nil {
		*blob = map[string][]uint32{}
	}
	(*blob)[path] = keys
}

func (x *Index) clearWatched() error { return x.exec("DELETE FROM blobs WHERE " + watchedRange) }

func (x *Index) saveWatched(t *watchTable) error {
	for i, changed := range t {
		if changed == nil {
			continue
		}
		name := watchedPrefix + strconv.Itoa(i)
		old, err := x.Blob(name)
		if err != nil {
			return err
		}
		var w varint.Writer
		r := varint.NewReader(old)
		for r.More() {
			path := r.Text()
			keys := r.Text()
			if _, replaced := changed[path]; !replaced {
				w.Text(path)
				w.Text(keys)
			}
		}
		for _, path := range slices.Sorted(maps.Keys(changed)) {
			if keys := changed[path]; len(keys) > 0 {
				w.Text(path)
				w.Hashes(keys)
			}
		}
		if err := errors.Join(r.Err(), x.SetBlob(name, w)); err != nil {
			return err
		}
	}
	return nil
}

// Watchers returns the files whose links depend on any of the keys, in no set order.
func (x *Index) Watchers(keys []uint32) (paths []string, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	keys = slices.Sorted(slices.Values(keys))
	var blob sql.RawBytes
	err = x.each("SELECT data FROM blobs WHERE "+watchedRange, nil, []any{&blob}, func() error {
		r := varint.NewReader(blob)
		for r.More() {
			if path := r.Text(); sharesKey(r.Bytes(), keys) {
				paths = append(paths, strings.Clone(path))
			}
		}
		return r.Err()
	})
	return paths, err
}

// sharesKey compares two sorted lists, the first as it is stored.
func sharesKey(stored []byte, keys []uint32) bool {
	for len(stored) >= 4 && len(keys) > 0 {
		switch key := binary.LittleEndian.Uint32(stored); {
		case key < keys[0]:
			stored = stored[4:]
		case key > keys[0]:
			keys = keys[1:]
		default:
			return true
		}
	}
	return false
}
