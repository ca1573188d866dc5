package breaks

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
)

// test is one test case, with the lines that it spans.
type test struct {
	name        string
	first, last int
}

var patterns = sync.OnceValue(func() (p struct{ title, mark, skip *regexp.Regexp }) {
	p.title = regexp.MustCompile(
		`^\s*(?:x?(?:it|test|specify|scenario)(?:\.\w+)*|TEST_CASE)[ (]+["'\x60](.*?)["'\x60]` +
			`|^\s*TEST(?:_[FP])?\((.*?)\)`,
	)
	p.mark = regexp.MustCompile(`(?m)^\s*(@\w*Test\b|#\[(\w+::)?test\b|#\[Test\]|\[(Fact|Theory|Test\w*)\b)`)
	p.skip = regexp.MustCompile(`\b[tb]\.Skip|\bmark\.(skip|xfail)|\b(pytest|unittest)\.skip|@skip|\.skipTest\(|` +
		`\b(it|test|describe)\.(skip|todo|only)\b|\bx(it|describe|test)\b|@(Disabled|Ignore)\b|#\[ignore|` +
		`markTestSkipped|\bSkip ?=|^\s*(skip|pending)\b[ (]*(["']|$)`)
	return p
})

// testsIn finds a file's test cases: functions that are named or marked as tests, and blocks with a title.
func testsIn(path string, version change.Version) (tests []test) {
	isTestFile := files.Categorize(path) == files.Test && files.IsTestCase(path)
	if !isTestFile && !lang.Has(version.Facts.Language, lang.InlineTests) {
		return nil
	}
	lines := strings.Split(version.Text, "\n")
	for _, s := range version.Facts.Symbols {
		head := strings.Join(lines[min(s.DocLine-1, len(lines)):min(s.Line+2, len(lines))], "\n")
		isNamed := isTestFile && strings.HasPrefix(strings.ToLower(plainName(s.Name)), "test")
		if s.Kind.IsCallable() && (isNamed || patterns().mark.MatchString(head)) {
			tests = append(tests, test{plainName(s.Name), s.DocLine, s.EndLine})
		}
	}
	for i := 0; isTestFile && i < len(lines); i++ {
		if match := patterns().title.FindStringSubmatch(lines[i]); match != nil {
			tests = append(tests, test{match[1] + match[2], i + 1, i + 2})
		}
	}
	return tests
}

// removedTests gives a notice for the tests that are gone or newly skipped. One that moved to another changed file,
// or that a new test of the same file may have replaced, is not gone.
func (f *finder) removedTests() error {
	counts := map[string]int{}
	before := map[string][]test{}
	after := map[string][]test{}
	for _, file := range f.Files {
		before[file.Path] = testsIn(file.Path, file.Before)
		after[file.Path] = testsIn(file.Path, file.After)
		for _, t := range before[file.Path] {
			counts[t.name]++
		}
		for _, t := range after[file.Path] {
			counts[t.name]--
		}
	}
	for _, file := range f.Files {
		had := before[file.Path]
		has := after[file.Path]
		gone := slices.DeleteFunc(slices.Clone(had), func(t test) bool {
			return counts[t.name] <= 0 ||
				slices.ContainsFunc(has, func(other test) bool { return other.name == t.name })
		})
		at := check.Place{Path: file.Path, Line: 1}
		switch {
		case len(gone) == 0 || len(has) >= len(had) || file.IsHidden():
		case len(gone) == 1:
			at.Line = min(gone[0].first, 1+strings.Count(file.After.Text, "\n"))
			f.report(check.TestRemoved, false, at, nil, "the test %q was removed", gone[0].name)
		default:
			f.report(check.TestRemoved, false, at, nil, "%d tests were removed, the first %q", len(gone), gone[0].name)
		}
		f.skippedTests(file, had, has)
	}
	return nil
}

func (f *finder) skippedTests(file *change.File, had, has []test) {
	if had == nil {
		return
	}
	old := map[string]int{}
	for line := range strings.Lines(file.Before.Text) {
		old[strings.TrimSpace(line)]++
	}
	for i, line := range strings.Split(file.After.Text, "\n") {
		line = strings.TrimSpace(line)
		old[line]--
		if old[line] >= 0 || !patterns().skip.MatchString(line) {
			continue
		}
		name := "tests of this file"
		isOld := true
		for _, t := range has {
			if t.first <= i+1 && i+1 <= t.last {
				name = "the test " + t.name
				isOld = slices.ContainsFunc(had, func(earlier test) bool { return earlier.name == t.name })
			}
		}
		if strings.Contains(line, ".only") {
			name = "all other tests of this file"
		}
		if isOld || strings.Contains(line, ".only") {
			f.report(
				check.TestRemoved,
				false,
				check.Place{Path: file.Path, Line: i + 1},
				nil,
				"this now skips %s",
				name,
			)
		}
	}
}
