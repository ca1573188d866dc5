// Package history reads recent commits from git: which files changed together, how often, and with what words.
package history

import (
	"cmp"
	"fmt"
	"slices"

	"cairn/internal/base/varint"
)

const (
	// Window is how many of the newest commits are kept, merges aside.
	Window = 5000
	// BulkSize is the number of files past which a commit is a bulk commit, and says nothing of any one of them.
	BulkSize = 30
)

// Log is the recent history of the commit that is checked out. The zero Log is an empty history.
type Log struct {
	// Key names the state of the repository that it was read from.
	Key string
	// Paths holds every path that a commit refers to.
	Paths []string
	// Commits are newest first.
	Commits []Commit
}

// Commit is one commit. The terms of its message are hashed, and no text is kept.
type Commit struct {
	// Time is in Unix seconds.
	Time int64
	// Fix is set when the subject speaks of fixing a bug.
	Fix bool
	// Chore is set when it speaks of what is no bug, such as a typo or a lint warning.
	Chore bool
	// Author is a hash of the author's name.
	Author uint32
	// Subject and Body hold each term once; Body has only its first few.
	Subject, Body []uint32
	// Files are indexes into Paths, under the names that the files have now. A bulk commit has none.
	Files []int32

	id uint64
	// changed is Files under the names of the time; renames holds pairs of old and new name.
	changed, renames []int32
}

// ID is the start of the commit's id, which git takes in place of the whole.
func (c *Commit) ID() string { return fmt.Sprintf("%016x", c.id) }

// FixesBug reports whether the subject speaks of a fix that is no chore.
func (c *Commit) FixesBug() bool { return c.Fix && !c.Chore }

// Find returns the commit that has an id, or nil.
func (l *Log) Find(id string) *Commit {
	short := shortID(id)
	if at := slices.IndexFunc(l.Commits, func(c Commit) bool { return c.id == short }); at >= 0 {
		return &l.Commits[at]
	}
	return nil
}

// followRenames fills in Files.
func (l *Log) followRenames() {
	now := make([]int32, len(l.Paths))
	total := 0
	for i := range now {
		now[i] = int32(i)
	}
	for i := range l.Commits {
		total += len(l.Commits[i].changed)
	}
	files := make([]int32, 0, total)
	for i := range l.Commits {
		commit := &l.Commits[i]
		start := len(files)
		for _, path := range commit.changed {
			if !slices.Contains(files[start:], now[path]) {
				files = append(files, now[path])
			}
		}
		commit.Files = files[start:len(files):len(files)]
		for pair := commit.renames; len(pair) >= 2; pair = pair[2:] {
			now[pair[0]] = now[pair[1]]
		}
	}
}

// Activity is how often a file changed.
type Activity struct{ Changes, Fixes int }

// Activity counts each file's commits at or after a Unix time.
func (l *Log) Activity(since int64) map[string]Activity {
	counts := make([]Activity, len(l.Paths))
	for i := range l.Commits {
		if commit := &l.Commits[i]; commit.Time >= since {
			for _, file := range commit.Files {
				counts[file].Changes++
				if commit.FixesBug() {
					counts[file].Fixes++
				}
			}
		}
	}
	activity := make(map[string]Activity, len(counts))
	for file, count := range counts {
		if count.Changes > 0 {
			activity[l.Paths[file]] = count
		}
	}
	return activity
}

// Partner is a file that changes with another.
type Partner struct {
	Path string
	// With is the given file that it follows: it was in Shared of that file's Total commits.
	With          string
	Shared, Total int
}

// A partner was in at least minShared of a file's commits, and in at least one in minShare.
const (
	minShared = 2
	minShare  = 5
)

// Partners returns the files that usually change with any of the given ones, the surest first.
func (l *Log) Partners(files []string) []Partner {
	given := map[string]bool{}
	for _, file := range files {
		given[file] = true
	}
	totals := map[int32]int{}
	shared := map[[2]int32]int{}
	for i := range l.Commits {
		for _, file := range l.Commits[i].Files {
			if !given[l.Paths[file]] {
				continue
			}
			totals[file]++
			for _, other := range l.Commits[i].Files {
				shared[[2]int32{file, other}]++
			}
		}
	}
	var partners []Partner
	for pair, n := range shared {
		if n >= minShared && n*minShare >= totals[pair[0]] && !given[l.Paths[pair[1]]] {
			partner := Partner{Path: l.Paths[pair[1]], With: l.Paths[pair[0]], Shared: n, Total: totals[pair[0]]}
			partners = append(partners, partner)
		}
	}
	slices.SortFunc(partners, func(a, b Partner) int {
		// The 2 makes two of two commits less sure than nine of ten.
		return cmp.Or(
			cmp.Compare(b.Shared*(a.Total+2), a.Shared*(b.Total+2)),
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.With, b.With),
		)
	})
	return slices.DeleteFunc(partners, func(p Partner) bool {
		seen := given[p.Path]
		given[p.Path] = true
		return seen
	})
}

// Encode packs the log.
func (l *Log) Encode() []byte {
	var w varint.Writer
	w.Text(l.Key)
	w.Int(len(l.Paths))
	for _, path := range l.Paths {
		w.Text(path)
	}
	w.Int(len(l.Commits))
	for i := range l.Commits {
		commit := &l.Commits[i]
		w.Word(commit.id)
		w.Word(uint64(commit.Time))
		w.Bool(commit.Fix)
		w.Bool(commit.Chore)
		w.Hash(commit.Author)
		w.Hashes(commit.Subject)
		w.Hashes(commit.Body)
		for _, list := range [][]int32{commit.changed, commit.renames} {
			w.Int(len(list))
			for _, path := range list {
				w.Int(int(path))
			}
		}
	}
	return w
}

// Decode reads what Encode wrote. No data is an empty log.
func Decode(data []byte) (*Log, error) {
	if len(data) == 0 {
		return &Log{}, nil
	}
	r := varint.NewReader(data)
	l := &Log{Key: r.Text()}
	l.Paths = make([]string, r.Count())
	for i := range l.Paths {
		l.Paths[i] = r.Text()
	}
	l.Commits = make([]Commit, r.Count())
	terms := make([]uint32, 0, len(r.Rest())/4)
	paths := make([]int32, 0, 4*len(l.Commits))
	readTerms := func() []uint32 {
		start := len(terms)
		terms = r.AppendHashes(terms)
		return terms[start:]
	}
	readPaths := func() []int32 {
		start := len(paths)
		for range r.Count() {
			paths = append(paths, int32(r.Below(len(l.Paths))))
		}
		return paths[start:]
	}
	for i := range l.Commits {
		l.Commits[i] = Commit{
			id:      r.Word(),
			Time:    int64(r.Word()),
			Fix:     r.Bool(),
			Chore:   r.Bool(),
			Author:  r.Hash(),
			Subject: readTerms(),
			Body:    readTerms(),
			changed: readPaths(),
			renames: readPaths(),
		}
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	l.followRenames()
	return l, nil
}
