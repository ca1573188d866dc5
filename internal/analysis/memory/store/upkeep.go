package store

import (
	"cairn/internal/analysis/memory/document"
	"cairn/internal/base/safefile"
)

// Status is the state of one document.
type Status struct {
	Name      string `json:"name"`
	Path      string `json:"path"`
	Exists    bool   `json:"exists"`
	Size      int    `json:"size"`
	Threshold int    `json:"threshold"`
	Over      bool   `json:"over_threshold"`
	Versions  int    `json:"versions"`
	Lock      *Lease `json:"lock"`
	// Damage is nil for an intact document.
	Damage *Problem `json:"damage"`
}

// Status describes a document whose bytes are data.
func (s *Store) Status(kind document.Kind, data []byte) (Status, error) {
	versions, err := s.versions(kind)
	if err != nil {
		return Status{}, err
	}
	status := Status{Name: kind.Name, Path: s.Path(kind.Path), Exists: data != nil, Size: len(data),
		Threshold: s.Threshold, Over: len(data) > s.Threshold, Versions: len(versions)}
	if problem := s.Check(kind, data); problem != Intact {
		status.Damage = &problem
	}
	status.Lock, err = s.Lease(kind)
	return status, err
}

// Cleaned counts what was removed.
type Cleaned struct {
	Versions  int `json:"versions"`
	Locks     int `json:"locks"`
	Sessions  int `json:"sessions"`
	Temporary int `json:"temporary_files"`
}

// Clean removes old versions, expired leases and the temporary files of killed writers.
func (tx Tx) Clean() (Cleaned, error) {
	cleaned := Cleaned{Temporary: tx.swept}
	kinds, err := tx.Documents()
	if err != nil {
		return cleaned, err
	}
	for _, kind := range kinds {
		if err := tx.clean(kind, &cleaned); err != nil {
			return cleaned, err
		}
	}
	err = tx.walk(tx.Dir, func(name string) error {
		if !safefile.IsTemp(name) {
			return nil
		}
		cleaned.Temporary++
		return tx.Root.Remove(name)
	})
	return cleaned, err
}

func (tx Tx) clean(kind document.Kind, cleaned *Cleaned) error {
	versions, err := tx.versions(kind)
	if err != nil {
		return err
	}
	removed, err := tx.prune(versions, 0)
	cleaned.Versions += removed
	if err != nil {
		return err
	}
	if _, err := tx.Root.Stat(tx.leasePath(kind)); err == nil {
		if lease, _ := tx.Lease(kind); lease == nil {
			cleaned.Locks++
			return tx.Root.Remove(tx.leasePath(kind))
		}
	}
	return nil
}
