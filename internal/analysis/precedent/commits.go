package precedent

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/internal/analysis/rank"
	"cairn/internal/base/git"
	"cairn/internal/base/trace"
	"cairn/internal/source/files"
	"cairn/internal/source/history"
)

// Commit is an earlier commit like the task.
type Commit struct {
	ID   string
	Time time.Time
	// Message is as its author wrote it.
	Message string
	// Files have the names that they have now.
	Files []string
	// NewFilesIn are the folders to which it added a file, as such commits do each time.
	NewFilesIn []string
	// Added are those files.
	Added []string
}

// Find returns the commits like a task, and the revert of an attempt at it. Only then does it run git, since the
// history keeps no text. The commit that added the sibling, if there is one, comes first.
func Find(
	ctx context.Context, root string, log *history.Log, result rank.Result, sibling *Sibling,
) (precedents, reverts []Commit, _ error) {
	defer trace.Step("find precedents")()
	like, reverted := choose(log, result, sibling)
	chosen := slices.Concat(like, reverted)
	if chosen == nil {
		return nil, nil, nil
	}
	args := []string{
		"log", "--no-walk=unsorted", "-z", "--name-status", "--no-renames", "--relative", "--root", "--no-notes",
		"--no-color", "--encoding=UTF-8", "--format=%x01%H %at %B",
	}
	for _, c := range chosen {
		args = append(args, c.ID())
	}
	out, err := git.Run(ctx, root, append(args, "--")...)
	commits := parse(git.Fields(out))
	if err != nil || len(commits) != len(chosen) {
		return nil, nil, err
	}
	for i, c := range chosen {
		commit := &commits[i]
		for _, file := range c.Files {
			commit.Files = append(commit.Files, log.Paths[file])
		}
		commit.Added = slices.DeleteFunc(
			commit.Added,
			func(path string) bool { return !addsEachTime(log, c, files.Dir(path)) },
		)
		for _, path := range commit.Added {
			if dir := files.Dir(path); !slices.Contains(commit.NewFilesIn, dir) {
				commit.NewFilesIn = append(commit.NewFilesIn, dir)
			}
		}
	}
	return commits[:len(like)], commits[len(like):], nil
}

// parse reads git's fields: a header for each commit, then a status and a path for each file.
func parse(fields []string) (commits []Commit) {
	for i := 0; i < len(fields); i++ {
		field := strings.TrimPrefix(fields[i], "\n")
		header, isHeader := strings.CutPrefix(field, "\x01")
		if parts := strings.SplitN(header, " ", 3); isHeader && len(parts) == 3 {
			seconds, _ := strconv.ParseInt(parts[1], 10, 64)
			commits = append(commits, Commit{ID: parts[0], Time: time.Unix(seconds, 0).UTC(), Message: parts[2]})
		} else if commits != nil && field != "" && i+1 < len(fields) {
			i++
			if last := &commits[len(commits)-1]; field == "A" {
				last.Added = append(last.Added, fields[i])
			}
		}
	}
	return commits
}

// addsEachTime reports whether commits that share a file with a precedent come to a folder mostly to add a file, as
// they do for migrations and changelog entries.
func addsEachTime(log *history.Log, precedent candidate, dir string) bool {
	inDir := make([]bool, len(log.Paths))
	for i, path := range log.Paths {
		inDir[i] = files.Dir(path) == dir
	}
	seen := make([]bool, len(log.Paths))
	var came, added int
	for i := len(log.Commits) - 1; i >= 0; i-- {
		var isAlike, comes, adds bool
		for _, file := range log.Commits[i].Files {
			isAlike = isAlike || !inDir[file] && slices.Contains(precedent.Files, file)
			comes = comes || inDir[file]
			adds = adds || inDir[file] && !seen[file]
			seen[file] = true
		}
		if isAlike && comes {
			came++
		}
		if isAlike && adds {
			added++
		}
	}
	return added >= 2 && 3*added >= 2*came
}
