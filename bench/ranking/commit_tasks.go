package ranking

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"cairn/bench/harness"
	"cairn/internal/source/files"
)

const (
	// historySet names the training tasks that are made from commits.
	historySet = "history"
	// Each repository gives tasks from basesPerRepo of its real tasks' commits: the commitsPerBase after each.
	basesPerRepo   = 8
	commitsPerBase = 150
	maxGoldFiles   = 4
)

// commitTasks turns a repository's commits into tasks: the message is the query, and the files that it changed are
// the answer. They start from the bases of some real tasks, which have to be indexed anyway.
func commitTasks(clone string, given []task) ([]task, error) {
	out, err := harness.Git(clone, "rev-list", "--first-parent", "HEAD")
	if err != nil {
		return nil, err
	}
	line := strings.Fields(out)
	_, byBase := groupBy(given, func(t task) string { return t.Base })
	random := rand.New(rand.NewPCG(1, uint64(len(line))))
	var starts []int
	for at, commit := range line {
		if byBase[commit] != nil && at > 0 && (starts == nil || at-starts[len(starts)-1] >= commitsPerBase/3) {
			starts = append(starts, at)
		}
	}
	for len(starts) > basesPerRepo {
		drop := random.IntN(len(starts))
		starts = slices.Delete(starts, drop, drop+1)
	}
	var tasks []task
	newer := 0
	for _, at := range starts {
		base := line[at]
		tip := line[max(at-commitsPerBase, newer)]
		newer = at
		log, err := harness.Git(clone, "log", "--no-merges", "--no-renames", "--name-only", "--diff-filter=M",
			"--format=%x01%H%x02%B%x02",
			"--max-count="+strconv.Itoa(commitsPerBase), base+".."+tip)
		if err != nil {
			return nil, err
		}
		for record := range strings.SplitSeq(log, "\x01") {
			fields := strings.Split(record, "\x02")
			if len(fields) != 3 {
				continue
			}
			paths := strings.Fields(fields[2])
			t := task{
				ID: fields[0], Repo: given[0].Repo, Base: base, Set: historySet, Query: asTask(fields[1], random),
				GoldFiles: goldOf(paths, random),
			}
			t.GoldTests = slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
				return files.Categorize(file) != files.Test || slices.Contains(t.GoldFiles, file)
			})
			if t.Query != "" && len(t.GoldFiles) > 0 {
				tasks = append(tasks, sometimesNamingItsFile(t, random))
			}
		}
	}
	return tasks, nil
}

// sometimesNamingItsFile teaches what commit messages seldom show: whoever gives a path means that file.
func sometimesNamingItsFile(t task, random *rand.Rand) task {
	file := t.GoldFiles[0]
	every := 40
	if files.Categorize(file) != files.Source {
		every = 6 // Such tasks are few.
	}
	switch {
	case len(t.GoldFiles) > 1 || random.IntN(every) > 0:
	case random.IntN(3) == 0:
		t.Query = file
	default:
		subject, body, _ := strings.Cut(t.Query, "\n")
		t.Query = subject + " in " + file + "\n" + body
	}
	return t
}

// goldOf keeps a commit's source files. A share of the commits that have none stay too, so that
// the model learns when a task is about a test, a document or a setting.
func goldOf(paths []string, random *rand.Rand) []string {
	gold := slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
		return files.Categorize(file) != files.Source || files.PathFlags(file) != 0
	})
	if len(gold) == 0 && random.IntN(4) == 0 {
		gold = paths
	}
	if len(gold) > maxGoldFiles {
		return nil
	}
	return gold
}

// asTask words a commit message as someone would who has yet to find the place.
func asTask(message string, random *rand.Rand) string {
	subject, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if scope, rest, ok := strings.Cut(subject, ": "); ok && strings.Count(scope, " ") <= strings.Count(scope, ",") &&
		random.IntN(5) > 0 {
		subject = rest
	}
	if len(strings.Fields(subject)) < 4 {
		return ""
	}
	for line := range strings.Lines(body) {
		if label, _, ok := strings.Cut(line, ": "); !ok || strings.Contains(label, " ") {
			subject += "\n" + strings.TrimSpace(line)
		}
	}
	return strings.TrimSpace(subject)
}
