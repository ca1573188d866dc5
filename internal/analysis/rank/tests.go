package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cairn/internal/source/files"
	"cairn/internal/source/lang"
)

// maxTests is how many tests stand beside a file.
const maxTests = 3

// testFinder pairs source files with their tests.
type testFinder struct {
	*search
	// named holds the indexes of the tests of each subject.
	named map[string][]int
}

func (s *search) newTestFinder(candidates []*Candidate) *testFinder {
	f := &testFinder{search: s, named: map[string][]int{}}
	subjects := map[string]bool{}
	for _, c := range candidates {
		subjects[subjectOf(c.File.Path)] = true
	}
	for fileID := range s.files {
		file := &s.files[fileID]
		if file.Category != files.Test || !file.Parsed {
			continue
		}
		// Most tests are about none of the files, which a plain search shows more quickly.
		name := strings.ToLower(path.Base(file.Path))
		for subject := range subjects {
			if strings.Contains(name, subject) &&
				strings.EqualFold(cmp.Or(files.TestSubject(path.Base(file.Path)), stemOf(file.Path)), subject) &&
				files.IsTestCase(file.Path) {
				f.named[subject] = append(f.named[subject], fileID)
			}
		}
	}
	return f
}

func subjectOf(file string) string {
	return strings.ToLower(strings.TrimLeft(ownName(file), "_"))
}

// testsOf returns the tests that are named after a file, use it or change with it, those that fit the task first.
func (f *testFinder) testsOf(c *Candidate) ([]string, error) {
	if c.File.Category != files.Source {
		return nil, nil
	}
	importers, err := f.Importers(c.File.Path)
	if err != nil {
		return nil, err
	}
	worth := map[int]float32{}
	for _, importer := range importers {
		if fileID, ok := f.Index.Find(importer); ok && f.files[fileID].Category == files.Test &&
			files.IsTestCase(importer) {
			worth[fileID] = 0.1
		}
	}
	for fileID, share := range f.changedWith(c) {
		worth[fileID] += share
	}
	for _, fileID := range f.named[subjectOf(c.File.Path)] {
		if test := &f.files[fileID]; sameFamily(test.Language, c.File.Language) &&
			(worth[fileID] > 0 || f.nearest(c, test.Path)) {
			worth[fileID] += 0.7
		}
	}
	fileIDs := make([]int, 0, len(worth))
	for fileID := range worth {
		fileIDs = append(fileIDs, fileID)
		worth[fileID] += f.firstPass[fileID].text
	}
	slices.SortFunc(fileIDs, func(a, b int) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), a-b) })
	var tests []string
	for _, fileID := range fileIDs[:min(len(fileIDs), maxTests)] {
		if worth[fileID] >= worth[fileIDs[0]]/2 {
			tests = append(tests, f.files[fileID].Path)
		}
	}
	return tests, nil
}

// changedWith gives the tests that were in several of a file's commits, with their share of them.
func (f *testFinder) changedWith(c *Candidate) map[int]float32 {
	shared, commits := f.sharedCommits(c)
	shares := map[int]float32{}
	for file, n := range shared {
		if n < 3 || n*30 < commits {
			continue
		}
		if fileID, ok := f.Index.Find(f.History.Paths[file]); ok && f.files[fileID].Category == files.Test &&
			files.IsTestCase(f.files[fileID].Path) {
			shares[fileID] = float32(n) / float32(commits)
		}
	}
	return shares
}

func sameFamily(a, b string) bool { return lang.Family(a) == lang.Family(b) }

// nearest reports whether no other source file of the same name lies nearer to a test, by the
// folder names that the paths share.
func (f *testFinder) nearest(c *Candidate, test string) bool {
	if lang.Has(c.File.Language, lang.FolderPackages) {
		return files.Dir(test) == files.Dir(c.File.Path)
	}
	folders := strings.Split(files.Dir(test), "/")
	nearness := func(file string) (n int) {
		for dir := range strings.SplitSeq(files.Dir(file), "/") {
			if slices.Contains(folders, dir) {
				n += 4
			}
			n--
		}
		return n
	}
	own := nearness(c.File.Path)
	name := "/" + path.Base(c.File.Path)
	if isIndexName(stemOf(c.File.Path)) {
		name = "/" + path.Base(files.Dir(c.File.Path)) + name
	}
	for i := range f.files {
		if other := &f.files[i]; other.Category == files.Source && strings.HasSuffix(other.Path, name) &&
			nearness(other.Path) > own {
			return false
		}
	}
	return true
}
