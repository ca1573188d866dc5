package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
)

// Lease is one writer's claim on a document, for a time.
type Lease struct {
	Document string `json:"document"`
	Holder   string `json:"holder"`
	Expires  string `json:"expires"`
}

// HeldError is the refusal to write a document that another writer has leased.
type HeldError struct{ Lease }

func (e *HeldError) Error() string {
	return fmt.Sprintf("%s is locked by %s until %s; wait, or free it with `cairn memory unlock %[1]s --force`",
		e.Document, e.Holder, e.Expires)
}

// leaseFile has the original tool's keys.
type leaseFile struct {
	Session   string `json:"sessionId"`
	Timestamp any    `json:"timestamp"`
	Expires   any    `json:"expires"`
}

// JSONTime reads a time that is stored as text or as milliseconds since 1970.
func JSONTime(value any) time.Time {
	if millis, ok := value.(float64); ok {
		return time.UnixMilli(int64(millis))
	}
	text, _ := value.(string)
	at, _ := document.ParseTime(text)
	return at
}

func (s *Store) leasePath(kind document.Kind) string { return s.Path("locks", kind.Name+".lock") }

func (s *Store) holder() string { return cmp.Or(s.Session, s.Agent, document.Unknown) }

// Lease returns the lease in force on a document, or nil. One that is not readable is not in force.
func (s *Store) Lease(kind document.Kind) (*Lease, error) {
	data, err := s.Root.Read(s.leasePath(kind))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stored leaseFile
	_ = json.Unmarshal(data, &stored)
	if expires := JSONTime(stored.Expires); expires.After(s.Now()) {
		return &Lease{kind.Name, md.Printable(stored.Session), document.Timestamp(expires)}, nil
	}
	return nil, err
}

func (tx Tx) checkLease(kind document.Kind) error {
	lease, err := tx.Lease(kind)
	if lease != nil && lease.Holder != tx.holder() {
		return &HeldError{*lease}
	}
	return err
}

// Lock takes or extends the lease on a document.
func (tx Tx) Lock(kind document.Kind, ttl time.Duration) (Lease, error) {
	if err := tx.checkLease(kind); err != nil {
		return Lease{}, err
	}
	lease := Lease{kind.Name, tx.holder(), document.Timestamp(tx.Now().Add(ttl))}
	data, err := json.Marshal(leaseFile{lease.Holder, document.Timestamp(tx.Now()), lease.Expires})
	if err != nil {
		return Lease{}, err
	}
	return lease, tx.Root.Write(tx.leasePath(kind), data)
}

// Unlock ends the lease on a document; only with force if another writer holds it.
func (tx Tx) Unlock(kind document.Kind, force bool) error {
	if err := tx.checkLease(kind); err != nil && !force {
		return err
	}
	return tx.Root.Remove(tx.leasePath(kind))
}
