package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cairn/internal/base/git"
	"cairn/internal/base/parallel"
	"cairn/internal/source/terms"
)

// bodyTerms is how many terms of a message's body are kept.
const bodyTerms = 16

var choreTerms = sync.OnceValue(func() []string {
	return terms.Terms("typo doc docstring documentation lint spelling chore tests")
})

// Key names the history that is checked out: HEAD, and how deep a shallow clone goes.
// It is "" where there is none.
func Key(ctx context.Context, repo *git.Repo) string {
	if repo == nil {
		return ""
	}
	key := repo.Head(ctx)
	if info, err := os.Stat(filepath.Join(repo.Common, "shallow")); err == nil && key != "" {
		key += fmt.Sprint(" shallow ", info.ModTime().UnixNano())
	}
	return key
}

// record is a commit whose paths are still text.
type record struct {
	Commit
	changed, renames []string
}

// Read returns the log for a key, asking git only about the commits that old lacks. Paths are
// relative to root.
func Read(ctx context.Context, root, key string, old *Log) (*Log, error) {
	head, depth, _ := strings.Cut(key, " ")
	if head == "" {
		return &Log{}, nil
	}
	out, err := git.Run(ctx, root, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(Window), head, "--")
	if err != nil {
		return nil, err
	}
	known := map[uint64]record{}
	// Deepening a shallow clone changes what its oldest commits touched.
	if _, oldDepth, _ := strings.Cut(old.Key, " "); oldDepth == depth {
		for _, commit := range old.Commits {
			known[commit.id] = record{commit, old.names(commit.changed), old.names(commit.renames)}
		}
	}
	ids := strings.Fields(string(out))
	missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[shortID(id)].id != 0 })
	records, err := describe(ctx, root, missing)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		known[r.id] = r
	}
	return assemble(key, ids, known), nil
}

func shortID(id string) uint64 {
	n, _ := strconv.ParseUint(id[:min(16, len(id))], 16, 64)
	return n
}

func (l *Log) names(ids []int32) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = l.Paths[id]
	}
	return names
}

func assemble(key string, ids []string, known map[uint64]record) *Log {
	l := &Log{Key: key}
	pathIDs := map[string]int32{}
	intern := func(paths []string) []int32 {
		list := make([]int32, len(paths))
		for i, path := range paths {
			if _, ok := pathIDs[path]; !ok {
				pathIDs[path] = int32(len(l.Paths))
				l.Paths = append(l.Paths, path)
			}
			list[i] = pathIDs[path]
		}
		return list
	}
	for _, id := range ids {
		r := known[shortID(id)]
		r.Commit.changed = intern(r.changed)
		r.Commit.renames = intern(r.renames)
		l.Commits = append(l.Commits, r.Commit)
	}
	l.followRenames()
	return l
}

// describe runs one git for each core, since comparing trees is what takes the time.
func describe(ctx context.Context, root string, ids []string) ([]record, error) {
	share := max(200, len(ids)/min(runtime.GOMAXPROCS(0), 8)+1)
	parts := make([][]record, len(ids)/share+1)
	var runs parallel.Group
	for i, part := range slices.Collect(slices.Chunk(ids, share)) {
		runs.Go(func() error {
			// Only exact renames are followed: finding others would read every blob.
			out, err := git.Pipe(
				ctx,
				root,
				[]byte(strings.Join(part, "\n")+"\n"),
				"log",
				"--stdin",
				"--no-walk=unsorted",
				"-z",
				"--name-status",
				"-M100%",
				"--relative",
				"--root",
				"--no-ext-diff",
				"--no-textconv",
				"--no-notes",
				"--no-color",
				"--encoding=UTF-8",
				"--format=%x01%H %ct %aN%n%s%n%b",
			)
			parts[i] = parse(git.Fields(out))
			return err
		})
	}
	err := runs.Wait()
	return slices.Concat(parts...), err
}

// parse reads git's fields: a header for each commit, then a status and one or two paths for each file.
func parse(fields []string) []record {
	var records []record
	for len(fields) > 0 {
		field := strings.TrimPrefix(fields[0], "\n")
		fields = fields[1:]
		if header, ok := strings.CutPrefix(field, "\x01"); ok {
			records = append(records, record{Commit: parseHeader(header)})
			continue
		}
		if len(records) == 0 || len(fields) == 0 || field == "" {
			continue
		}
		if r := &records[len(records)-1]; field[0] == 'R' && len(fields) > 1 {
			r.renames = append(r.renames, fields[:2]...)
			fields = fields[2:]
		} else {
			r.changed = append(r.changed, fields[0])
			fields = fields[1:]
		}
	}
	for i := range records {
		if len(records[i].changed) > BulkSize {
			records[i].changed = nil
		}
	}
	return records
}

func parseHeader(header string) Commit {
	id, header, _ := strings.Cut(header, " ")
	seconds, message, _ := strings.Cut(header, " ")
	author, message, _ := strings.Cut(message, "\n")
	subject, body, _ := strings.Cut(message, "\n")
	commit := Commit{id: shortID(id), Author: terms.Hash(author)}
	commit.Time, _ = strconv.ParseInt(seconds, 10, 64)
	for _, term := range terms.Terms(subject) {
		switch term {
		case "fix", "bug", "bugfix", "hotfix", "crash", "regress":
			commit.Fix = true
		}
		commit.Chore = commit.Chore || slices.Contains(choreTerms(), term)
		commit.Subject = addTerm(commit.Subject, nil, term)
	}
	for line := range strings.Lines(body[:min(len(body), 1000)]) {
		if label, _, _ := strings.Cut(line, ": "); label != line && !strings.Contains(label, " ") {
			continue // A trailer names people and reviews, not the change.
		}
		for _, term := range terms.Terms(line) {
			if len(commit.Body) < bodyTerms {
				commit.Body = addTerm(commit.Body, commit.Subject, term)
			}
		}
	}
	return commit
}

func addTerm(hashed, besides []uint32, term string) []uint32 {
	hash := terms.Hash(term)
	if terms.Stop(term) || slices.Contains(hashed, hash) || slices.Contains(besides, hash) {
		return hashed
	}
	return append(hashed, hash)
}
