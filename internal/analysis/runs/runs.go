// Package runs keeps the state of each run of cook, and the project's record of finished ones.
package runs

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"cairn/internal/base/charset"
	"cairn/internal/base/safefile"
	"cairn/internal/base/suggest"
)

// Status is where a run stands.
type Status string

// The statuses. Interrupted is also what an InProgress run is once its process has died.
const (
	InProgress  Status = "in_progress"
	Interrupted Status = "interrupted"
	Completed   Status = "completed"
	Failed      Status = "failed"
	Merged      Status = "merged"
	CleanedUp   Status = "cleaned_up"
)

// State is what others may read of a run. WorktreeName is "" for a run in the user's checkout.
type State struct {
	SessionID    string    `json:"session_id"`
	WorktreeName string    `json:"worktree_name"`
	Branch       string    `json:"branch"`
	CreatedAt    time.Time `json:"created_at"`
	Status       Status    `json:"status"`
	Iterations   struct {
		Completed int `json:"completed"`
		Max       int `json:"max"`
	} `json:"iterations"`
	Stats struct {
		FilesChanged int `json:"files_changed"`
		Commits      int `json:"commits"`
	} `json:"stats"`
	LastCheckpoint *Checkpoint `json:"last_checkpoint"`
	Resumable      bool        `json:"resumable"`
	Workflow       string      `json:"workflow"`
	Summary        string      `json:"summary"`
}

// Checkpoint is the last step that finished.
type Checkpoint struct {
	Iteration     int      `json:"iteration"`
	LastCommand   string   `json:"last_command"`
	LastSpecID    string   `json:"last_spec_id"`
	FilesModified []string `json:"files_modified"`
}

// formatVersion is that of a run's file.
const formatVersion = 1

// Run is a run's file: its State, and what cook needs to go on with it.
type Run struct {
	Version int `json:"version"`
	State
	Resume json.RawMessage `json:"resume"`
}

// Store is the runs that were started in one project.
type Store struct {
	Root safefile.Root
	// Dir is the health's folder.
	Dir string
}

// New returns a run with a new id.
func New(inWorktree bool) *Run {
	run := &Run{
		Version: formatVersion, State: State{
			SessionID: "session-" + randomID(), CreatedAt: now(), Status: InProgress, Resumable: true,
		},
	}
	if inWorktree {
		run.SessionID = "wt-" + randomID()
		run.WorktreeName = run.SessionID
		run.Branch = BranchOf(run.SessionID)
	}
	return run
}

// BranchOf names a worktree's branch.
func BranchOf(id string) string { return "prodigy/" + id }

// Entry is what a run adds to the memory's progress.
func (s State) Entry() string { return "cook " + s.SessionID + ", " + s.Summary }

// IsEntry tells a run's Entry from a task.
func IsEntry(text string) bool {
	head, _, hasSummary := strings.Cut(text, ", ")
	return hasSummary && strings.Count(head, " ") == 1 &&
		(strings.HasPrefix(head, "cook wt-") || strings.HasPrefix(head, "cook session-"))
}

func randomID() string { return strings.ToLower(rand.Text()[:8]) }

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func (s Store) file(id, extension string) string { return path.Join(s.Dir, "runs", id+extension) }

// Worktree is where a run's worktree lies, relative to the root.
func (s Store) Worktree(id string) string { return path.Join(s.Dir, "worktrees", id) }

// Hold marks a run as alive until release or the death of this process. It fails with
// safefile.ErrBusy if another process holds it.
func (s Store) Hold(id string) (release func(), err error) {
	// The wait outlasts a List, which takes the lock for a moment to see whether it is free.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	return s.Root.Lock(ctx, s.file(id, ".lock"))
}

// Save writes a run's file.
func (s Store) Save(run *Run) error { return s.write(s.file(run.SessionID, ".json"), run) }

func (s Store) write(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return s.Root.Write(name, append(data, '\n'))
}

// List returns the runs, the oldest first. A file that cannot be read is reported after the rest.
func (s Store) List() (all []*Run, err error) {
	entries, err := s.Root.List(path.Join(s.Dir, "runs"))
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok && !safefile.IsTemp(entry.Name()) {
			run, failed := s.read(id)
			err = errors.Join(err, failed)
			if failed == nil {
				all = append(all, run)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Run) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all, err
}

func (s Store) read(id string) (*Run, error) {
	run := &Run{}
	data, err := s.Root.Read(s.file(id, ".json"))
	if err == nil {
		err = json.Unmarshal(data, run)
	}
	// Folders and branches are found by the id, so a planted file must not choose it.
	foreign := run.SessionID != id || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || id == "" ||
		id[0] == '-'
	if err != nil || foreign || run.Version > formatVersion {
		return nil, fmt.Errorf("%s is damaged or from a later version of Cairn; delete it, or upgrade",
			s.file(id, ".json"))
	}
	if run.Status == InProgress {
		if release, err := s.Hold(id); err == nil {
			release()
			run.Status = Interrupted
		}
	}
	return run, nil
}

// Find returns the run with this id or branch.
func (s Store) Find(id string) (*Run, error) {
	all, err := s.List()
	var ids []string
	for _, run := range all {
		if run.SessionID == id || BranchOf(run.SessionID) == id {
			return run, nil
		}
		ids = append(ids, run.SessionID)
	}
	hint := cmp.Or(suggest.Hint(id, ids), "; cairn resume and cairn worktree list name the runs")
	return nil, errors.Join(fmt.Errorf("no run %q was started in this checkout%s", id, hint), err)
}

// Record adds a run to the history, or renews its entry, and counts it in state.json.
func (s Store) Record(ctx context.Context, run *Run) error {
	unlock, err := s.Root.Lock(ctx, s.file("state", ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	_, short, _ := strings.Cut(run.SessionID, "-")
	entry := path.Join(s.Dir, "history", run.CreatedAt.Format("20060102_150405_")+short+".json")
	_, absent := s.Root.Stat(entry)
	err = s.write(entry, map[string]any{
		"session_id": run.SessionID, "started_at": run.CreatedAt, "completed_at": now(), "status": run.Status,
		"iterations": run.Iterations.Completed, "files_changed": run.Stats.FilesChanged, "summary": run.Summary,
	})
	if err != nil {
		return err
	}
	return s.count(absent != nil)
}

// count keeps the keys of state.json that it does not know.
func (s Store) count(isNew bool) error {
	name := path.Join(s.Dir, "state.json")
	state := map[string]any{"version": "1.0", "project_id": "prodigy-" + randomID()}
	data, err := s.Root.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text, _ := charset.Decode(data); len(data) > 0 && (json.Unmarshal(text, &state) != nil || state == nil) {
		return fmt.Errorf("%s is not a JSON object; fix or delete it", name)
	}
	total, _ := state["total_runs"].(float64)
	if isNew {
		total++
	}
	state["total_runs"] = total
	state["last_run"] = now()
	return s.write(name, state)
}
