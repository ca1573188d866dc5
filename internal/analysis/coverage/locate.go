package coverage

import (
	"path"
	"slices"
	"strings"
	"time"

	"cairn/internal/base/safefile"
	"cairn/internal/source/files"
)

// defaultPaths lists where tools leave reports, from the folder of a project or package.
var defaultPaths = []string{
	"coverage.out", "cover.out", "c.out", "coverage.txt", "coverage.cov", "profile.cov", "lcov.info", "coverage.lcov",
	"coverage.info",
	"coverage.xml", "cobertura.xml", "coverage.cobertura.xml", "coverage.json", "clover.xml", "jacoco.xml",
	"tarpaulin-report.json",
	"coverage/lcov.info", "coverage/coverage-final.json", "coverage/cobertura-coverage.xml", "coverage/clover.xml",
	"coverage/coverage.xml", "coverage/.resultset.json",
	"coverage/coverage.out", "target/site/jacoco/jacoco.xml", "target/lcov.info",
	"target/tarpaulin/tarpaulin-report.json",
	"build/reports/jacoco/test/jacocoTestReport.xml", "build/reports/kover/report.xml", "build/logs/clover.xml",
}

// Find returns the reports that lie in the usual places below each of the folders.
func Find(root safefile.Root, folders []string) (found []string) {
	for _, folder := range folders {
		for _, usual := range append(dotnetReports(root, folder), defaultPaths...) {
			name := path.Join(folder, usual)
			if files.Stat(root.Path(name)).Kind != files.Regular {
				continue
			}
			if _, err := root.Stat(name); err == nil {
				found = append(found, name)
			}
		}
	}
	return found
}

// dotnetReports gives the report of the latest run of "dotnet test", which names each run's folder at random.
func dotnetReports(root safefile.Root, folder string) (latest []string) {
	var newest time.Time
	runs, _ := root.List(path.Join(folder, "TestResults")) // Most projects have none.
	for _, run := range runs {
		name := path.Join("TestResults", run.Name(), "coverage.cobertura.xml")
		if info, err := root.Stat(path.Join(folder, name)); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
			latest = []string{name}
		}
	}
	return latest
}

// Locator maps the paths of reports, which may come from another machine, onto a project's.
type Locator struct {
	root    string
	modules map[string]string
	byName  map[string][]string
}

// NewLocator takes the project's absolute root, its files, and the folder of each of its Go modules.
func NewLocator(root string, paths []string, modules map[string]string) *Locator {
	l := &Locator{root: slashed(root) + "/", modules: modules, byName: map[string][]string{}}
	for _, file := range paths {
		l.byName[path.Base(file)] = append(l.byName[path.Base(file)], file)
	}
	return l
}

// Locate returns the one file that a path means, or "". The report lies at place, from the root.
func (l *Locator) Locate(report *Profile, place, name string) string {
	name = path.Clean(slashed(name))
	candidates := l.byName[path.Base(name)]
	if inside, ok := strings.CutPrefix(name, l.root); ok {
		return among(candidates, inside)
	}
	if report.Format == "go" {
		for module := path.Dir(name); module != "." && module != "/"; module = path.Dir(module) {
			if folder, ok := l.modules[module]; ok {
				return among(candidates, path.Join(folder, name[len(module):]))
			}
		}
	}
	for _, source := range report.Sources {
		if file := endOf(path.Join(source, name), candidates); strings.HasSuffix("/"+file, "/"+name) {
			return file
		}
	}
	for folder := path.Dir(place); ; folder = path.Dir(folder) {
		if file := among(candidates, path.Join(folder, name)); file != "" {
			return file
		}
		if file := onlyEndingIn(name, folder, candidates); file != "" {
			return file
		}
		if folder == path.Dir(folder) {
			return endOf(name, candidates)
		}
	}
}

func among(paths []string, file string) string {
	if slices.Contains(paths, file) {
		return file
	}
	return ""
}

// endOf returns the longest of the files that a longer path ends in, unless that path is a dependency's.
func endOf(name string, paths []string) (longest string) {
	for _, file := range paths {
		rest, ok := strings.CutSuffix("/"+name, "/"+file)
		if ok && len(file) > len(longest) && files.PathFlags(rest+"/x")&files.Vendored == 0 {
			longest = file
		}
	}
	return longest
}

// onlyEndingIn returns the file below a folder that ends in a shorter path, if there is just one.
func onlyEndingIn(name, folder string, paths []string) (only string) {
	for _, file := range paths {
		if files.Under(file, folder) && strings.HasSuffix(file, "/"+name) {
			if only != "" {
				return ""
			}
			only = file
		}
	}
	return only
}
