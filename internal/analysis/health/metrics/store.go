package metrics

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"

	"cairn/internal/base/safefile"
)

const (
	maxHistory = 64 << 20
	lockWait   = 30 * time.Second
)

// Store is the metrics' folder.
type Store struct {
	Root safefile.Root
	Dir  string
}

func (s Store) read(name string) ([]byte, error) {
	data, err := s.Root.ReadSmall(path.Join(s.Dir, name), maxHistory)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// History reads the history, and writes nothing.
func (s Store) History() (*History, error) {
	history, _, err := s.load()
	return history, err
}

func (s Store) load() (history *History, stored []byte, err error) {
	stored, err = s.read("history.json")
	if err == nil {
		history, err = ParseHistory(path.Join(s.Dir, "history.json"), stored)
	}
	if err != nil {
		return nil, nil, err
	}
	current, err := s.read("current.json")
	history.Adopt(current)
	return history, stored, err
}

// Record adds a measurement to the history if it is new, and writes current.json and the report
// that describe gives. It returns the measurement as written.
func (s Store) Record(
	ctx context.Context, m Metrics, commit string, describe func(Metrics, Trends) string,
) (Metrics, Trends, error) {
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	unlock, err := s.Root.Lock(waiting, path.Join(s.Dir, "history.lock"))
	if err != nil {
		return m, Trends{}, err
	}
	defer unlock()
	history, stored, err := s.load()
	if err != nil {
		return m, Trends{}, err
	}
	now := time.Now().UTC()
	m.Timestamp = now.Format("2006-01-02T15:04:05.000Z")
	m.IterationID = fmt.Sprintf("iteration-%d", now.UnixMilli())
	if !history.Add(&m, commit) && len(history.Snapshots) > 0 {
		m.IterationID = fmt.Sprintf("iteration-%d", timeOf(history.Snapshots[len(history.Snapshots)-1]).UnixMilli())
	}
	m = m.Fit()
	files := []safefile.File{
		{Name: "history.json", Data: history.Encode()}, {Name: "current.json", Data: m.Encode()},
		{Name: "reports/report-" + m.IterationID + ".txt", Data: []byte(describe(m, history.Trends))},
	}
	if bytes.Equal(files[0].Data, bytes.ReplaceAll(stored, []byte("\r\n"), []byte("\n"))) {
		files = files[1:]
	}
	if rules, err := s.read(".gitattributes"); rules == nil && err == nil {
		files = append(files, safefile.File{Name: ".gitattributes", Data: []byte("history.json merge=union\n")})
	}
	for _, file := range files {
		if err := s.Root.Write(path.Join(s.Dir, file.Name), file.Data); err != nil {
			return m, Trends{}, err
		}
	}
	return m, history.Trends, nil
}

func timeOf(s Snapshot) time.Time {
	when, _ := time.Parse(time.RFC3339, s.Timestamp) // An entry without a time sorts first.
	return when
}
