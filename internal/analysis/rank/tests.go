package rank

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/terms"
)

const (
	// maxTests is how many tests stand beside a file, of those with minTestChance or more.
	maxTests      = 3
	minTestChance = 0.02
	// matchingTests is how many tests are tried for every file because they match the task, and tiedTests how many
	// more for one file because they use it or change with it.
	matchingTests = 16
	tiedTests     = 24
)

// The signals of a test, for one source file and the task.
const (
	testNamedAfter = iota
	testNameWords
	testFolderWords
	testSameFolder
	testImports
	testShareOfFile
	testShareOfTest
	testRecentlyTogether
	testSimilarlyTogether
	testText
	testTitle
	testNames
	testPath
	testCover
	testMentioned
	testSimilarCommits
	testCommitWords
	testRecentChanges
	testSize
	testSameLanguage
	testSignalCount
)

// TestSignalNames are the names under which the model's file lists a test's signals.
var TestSignalNames = [testSignalCount]string{
	"named-after", "name-words", "folder-words", "same-folder", "imports", "share-of-file", "share-of-test",
	"recently-together", "similarly-together", "text", "title", "names", "path", "cover", "mentioned",
	"similar-commits", "commit-words", "recent-changes", "size", "same-language",
}

// Tests are the tests that may cover one file, with their signals.
type Tests struct {
	Paths   []string
	Signals [][]float32
}

// PickTests keeps the likeliest. One that merely has the task's words is taken only beside one that is tied to the
// file, or a file without tests would be given those of another.
func (m *Models) PickTests(tests Tests) (paths []string) {
	isTied := func(v []float32) bool { return v[testNamedAfter]+v[testImports]+v[testShareOfFile] > 0 }
	if !slices.ContainsFunc(tests.Signals, isTied) {
		return nil
	}
	chances := m.Tests.Probabilities(tests.Signals)
	for _, i := range BestFirst(chances)[:min(len(chances), maxTests)] {
		if chances[i] >= minTestChance {
			paths = append(paths, tests.Paths[i])
		}
	}
	return paths
}

// testFinder pairs source files with their tests.
type testFinder struct {
	*search
	// named holds the indexes of the tests of each subject, and matching those that fit the task best.
	named    map[string][]int
	matching []int
	mass     float32
}

func (s *search) isTest(fileID int) bool {
	file := &s.files[fileID]
	return file.Category == files.Test && file.Parsed && files.IsTestCase(file.Path)
}

func (s *search) newTestFinder(candidates []*Candidate) *testFinder {
	f := &testFinder{search: s, named: map[string][]int{}, mass: s.titleMass()}
	subjects := map[string]bool{}
	for _, c := range candidates {
		subjects[subjectOf(c.File.Path)] = true
	}
	for fileID := range s.files {
		file := &s.files[fileID]
		if file.Category != files.Test || !file.Parsed {
			continue
		}
		if f.fit(fileID) > 0.2 {
			f.matching = append(f.matching, fileID)
		}
		// Most tests are about none of the files, which a plain search shows more quickly.
		name := strings.ToLower(path.Base(file.Path))
		for subject := range subjects {
			if strings.Contains(name, subject) && strings.EqualFold(testSubject(file.Path), subject) &&
				s.isTest(fileID) {
				f.named[subject] = append(f.named[subject], fileID)
			}
		}
	}
	f.matching = f.best(f.matching, matchingTests, f.fit)
	return f
}

// fit is a fixed blend of how well a file matches the task.
func (f *testFinder) fit(fileID int) float32 {
	r := &f.firstPass[fileID]
	return r.text + 0.3*(r.title+r.path+r.commits)
}

// best keeps the few files of most worth that are tests.
func (f *testFinder) best(fileIDs []int, count int, worth func(int) float32) (kept []int) {
	slices.SortFunc(fileIDs, func(a, b int) int { return cmp.Or(cmp.Compare(worth(b), worth(a)), a-b) })
	for _, fileID := range fileIDs {
		if len(kept) < count && f.isTest(fileID) {
			kept = append(kept, fileID)
		}
	}
	return kept
}

func subjectOf(file string) string {
	return strings.ToLower(strings.TrimLeft(ownName(file), "_"))
}

func testSubject(test string) string { return cmp.Or(files.TestSubject(path.Base(test)), stemOf(test)) }

// testsOf measures the tests that are named after a file, use it, change with it or fit the task.
func (f *testFinder) testsOf(c *Candidate) (tests Tests, err error) {
	if c.File.Category != files.Source {
		return tests, nil
	}
	tied, err := f.tiedTo(c)
	kept := f.best(slices.Collect(maps.Keys(tied)), tiedTests, func(fileID int) float32 {
		return f.fit(fileID) + 2*tied[fileID][testShareOfFile] + 2*tied[fileID][testNamedAfter]
	})
	for _, fileID := range f.matching {
		if !slices.Contains(kept, fileID) {
			kept = append(kept, fileID)
		}
	}
	for _, fileID := range kept {
		v := cmp.Or(tied[fileID], new([testSignalCount]float32))
		f.describe(v, c, fileID)
		tests.Paths = append(tests.Paths, f.files[fileID].Path)
		tests.Signals = append(tests.Signals, v[:])
	}
	return tests, err
}

// tiedTo finds the test files that have a tie to a file, and sets the signals of those ties.
func (f *testFinder) tiedTo(c *Candidate) (map[int]*[testSignalCount]float32, error) {
	tied := map[int]*[testSignalCount]float32{}
	signals := func(fileID int) *[testSignalCount]float32 {
		if tied[fileID] == nil {
			tied[fileID] = new([testSignalCount]float32)
		}
		return tied[fileID]
	}
	for _, commit := range c.commits {
		changed := f.History.Commits[commit].Files
		small := min(6/float32(len(changed)), 1)
		for _, file := range changed {
			if fileID := int(f.history.fileIDs[file]); fileID >= 0 && f.files[fileID].Category == files.Test {
				v := signals(fileID)
				v[testShareOfFile] += small / float32(len(c.commits)+2)
				v[testShareOfTest] += small / (f.history.files[fileID].changes + 2)
				v[testRecentlyTogether] += small * recentCommits / float32(recentCommits+commit)
				v[testSimilarlyTogether] = max(v[testSimilarlyTogether], small*f.history.likeness[commit])
			}
		}
	}
	importers, err := f.importersOf(c)
	for _, importer := range importers {
		if fileID, ok := f.Index.Find(importer); ok && f.files[fileID].Category == files.Test {
			signals(fileID)[testImports] = 1.5 / log1p(float32(len(importers)+3))
		}
	}
	for _, fileID := range f.named[subjectOf(c.File.Path)] {
		if tied[fileID] != nil || f.nearest(c, f.files[fileID].Path) {
			signals(fileID)[testNamedAfter] = 1
		}
	}
	return tied, err
}

func (f *testFinder) describe(v *[testSignalCount]float32, c *Candidate, fileID int) {
	test := &f.files[fileID]
	r := &f.firstPass[fileID]
	v[testShareOfFile] = float32(math.Sqrt(float64(v[testShareOfFile])))
	v[testShareOfTest] = float32(math.Sqrt(float64(v[testShareOfTest])))
	v[testRecentlyTogether] = log1p(v[testRecentlyTogether])
	v[testNameWords] = overlap(terms.Terms(ownName(c.File.Path)), terms.Terms(testSubject(test.Path)))
	v[testFolderWords] = overlap(terms.Terms(files.Dir(test.Path)), terms.Terms(c.File.Path))
	v[testSameFolder] = flag(path.Base(files.Dir(test.Path)) == path.Base(files.Dir(c.File.Path)))
	v[testText] = r.text
	v[testTitle] = r.title
	v[testNames] = r.names
	v[testPath] = r.path
	v[testCover] = r.cover / f.mass
	v[testMentioned] = min(r.mention+r.exact, 1)
	v[testSimilarCommits] = r.commits
	v[testCommitWords] = r.commitWords
	v[testRecentChanges] = r.recent
	v[testSize] = log1p(float32(test.Lines)) / 8
	v[testSameLanguage] = flag(lang.Family(test.Language) == lang.Family(c.File.Language))
}

// nearest reports whether no other source file of the same name lies nearer to a test, by the
// folder names that the paths share.
func (f *testFinder) nearest(c *Candidate, test string) bool {
	if lang.Has(c.File.Language, lang.FolderPackages) {
		return files.Dir(test) == files.Dir(c.File.Path)
	}
	if lang.Family(f.Index.File(test).Language) != lang.Family(c.File.Language) {
		return false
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
