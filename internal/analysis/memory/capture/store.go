package capture

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"cairn/internal/base/safefile"
)

const (
	// A record is kept for life, and only while it is among the maxKept newest.
	life    = 30 * 24 * time.Hour
	maxKept = 200
	// maxRecent is how many conversations the next one is told of.
	maxRecent = 3
	maxRecord = 1 << 20
)

// Store is a folder with one file for each conversation.
type Store struct {
	Root safefile.Root
	Dir  string
}

func (s Store) name(root, id string) string {
	sum := sha256.Sum256([]byte(root + "\x00" + id))
	return path.Join(s.Dir, fmt.Sprintf("%x.json", sum[:10]))
}

// read gives an empty record for one that is absent or damaged.
func (s Store) read(name string) (c Conversation) {
	if data, err := s.Root.ReadSmall(name, maxRecord); err != nil || json.Unmarshal(data, &c) != nil {
		return Conversation{}
	}
	return c
}

// Lock takes the lock of one conversation. Lock files are never deleted, so conversations share sixteen.
func (s Store) Lock(ctx context.Context, root, id string) (unlock func(), err error) {
	return s.Root.Lock(ctx, path.Join(s.Dir, path.Base(s.name(root, id))[:1]+".lock"))
}

// Update changes the record of a conversation, which the caller has locked. It writes only a change
// that is one, and does so even if change then failed.
func (s Store) Update(root, id string, change func(*Conversation) error) error {
	name := s.name(root, id)
	c := s.read(name)
	before, _ := json.Marshal(c) // Plain fields always encode.
	if c.Started.IsZero() {
		c.Root = root
		c.Started = time.Now().UTC()
		s.prune()
	}
	failure := change(&c)
	if after, _ := json.Marshal(c); !bytes.Equal(before, after) {
		if err := s.Root.Write(name, after); err != nil {
			return err
		}
	}
	return failure
}

type record struct {
	name    string
	written time.Time
}

// records lists the files, newest first.
func (s Store) records() (records []record) {
	entries, _ := s.Root.List(s.Dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		if info, err := entry.Info(); err == nil {
			records = append(records, record{path.Join(s.Dir, entry.Name()), info.ModTime()})
		}
	}
	slices.SortFunc(records, func(a, b record) int { return b.written.Compare(a.written) })
	return records
}

func (s Store) prune() {
	for i, r := range s.records() {
		if i >= maxKept || time.Since(r.written) > life {
			_ = s.Root.Remove(r.name) // The next new conversation tries again.
		}
	}
}

// Recent returns the latest conversations that did some work: first the one with this id, then others
// at this root, and only if there are none the latest in another worktree.
func (s Store) Recent(root, id string) []Work {
	var own, here, elsewhere []Work
	ownName := s.name(root, id)
	if c := s.read(ownName); !c.Empty() {
		own = append(own, c.Work)
	}
	for _, r := range s.records() {
		if len(own)+len(here) == maxRecent || time.Since(r.written) > life {
			break
		}
		switch c := s.read(r.name); {
		case c.Empty() || r.name == ownName:
		case c.Root == root:
			here = append(here, c.Work)
		case elsewhere == nil:
			c.Worktree = c.Root
			elsewhere = append(elsewhere, c.Work)
		}
	}
	if len(own)+len(here) == 0 {
		return elsewhere
	}
	slices.SortStableFunc(here, func(a, b Work) int { return b.Updated.Compare(a.Updated) })
	return append(own, here...)
}
