package project

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"cairn/internal/analysis/coverage"
	"cairn/internal/analysis/health"
	"cairn/internal/base/safefile"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/manifest"
)

// coverageFile is a report that is yet to be read.
type coverageFile struct {
	// Name is from the root, or absolute for a report outside the project.
	Name  string
	Stamp files.StatInfo
	// Named is set for one that the user asked for. A file that merely has a usual name may be something else.
	Named bool
}

// coverageReports returns, newest first, the reports that were typed, else those of the settings,
// else those in the usual places.
func (p *Project) coverageReports(typed []string) (reports []coverageFile, err error) {
	root := safefile.At(p.Root)
	for _, name := range typed {
		place, err := p.Rel(name)
		if err != nil {
			place = name
			if !filepath.IsAbs(name) {
				place = filepath.Join(p.options.Dir, name)
			}
		}
		report := coverageFile{place, files.Stat(p.absolute(place)), true}
		if report.Stamp.Kind != files.Regular {
			return nil, fmt.Errorf("there is no coverage report %s; name a file that a test run wrote", render.Path(name))
		}
		reports = append(reports, report)
	}
	if len(typed) == 0 {
		names := coverage.Find(root, []string{p.healthFile(runFolder)})
		for _, name := range p.Config.Health.Coverage {
			if _, err := root.Stat(name); err != nil {
				p.notifyOnce("the coverage report %s of health.coverage cannot be read: %v", render.Path(name), err)
			} else {
				names = append(names, name)
			}
		}
		if len(p.Config.Health.Coverage) == 0 {
			names = append(names, coverage.Find(root, p.packageFolders())...)
		}
		for _, name := range names {
			reports = append(reports, coverageFile{name, files.Stat(root.Path(name)), slices.Contains(p.Config.Health.Coverage, name)})
		}
	}
	slices.SortStableFunc(reports, func(a, b coverageFile) int { return cmp.Compare(b.Stamp.ModTime, a.Stamp.ModTime) })
	return reports, nil
}

func (p *Project) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return safefile.At(p.Root).Path(name)
}

// packageFolders are the root and the folders with a manifest, outside tests and vendored code.
func (p *Project) packageFolders() []string {
	folders := []string{"."}
	for _, file := range p.index.Files() {
		if file.Category != files.Test && file.Flags == 0 && manifest.IsManifest(file.Path) {
			folders = append(folders, files.Dir(file.Path))
		}
	}
	return sortedSet(folders)
}

func (p *Project) addCoverage(measured *health.Project, reports []coverageFile) error {
	if len(reports) == 0 {
		return nil
	}
	locator := health.NewLocator(p.index, p.Root)
	for _, file := range reports {
		report, err := p.readReport(file)
		switch {
		case err == nil:
			measured.AddCoverage(locator, file.Name, report, file.Stamp.ModTime)
		case file.Named:
			return err
		default:
			measured.Warnings = append(measured.Warnings, err.Error())
		}
	}
	table := measured.CoverageTable()
	if !bytes.Equal(table, p.coverageTable()) {
		_ = p.writeHealthFile(coverageCache, table) // Without it, risks go by the graph.
	}
	return nil
}

func (p *Project) coverageTable() []byte {
	table, _ := safefile.At(p.Root).ReadSmall(p.healthFile(coverageCache), maxCache)
	return table
}

func (p *Project) readReport(file coverageFile) (*coverage.Profile, error) {
	if file.Stamp.Size > coverage.MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB; write it in a terser format, such as LCOV", file.Name, coverage.MaxSize>>20)
	}
	open := safefile.At(p.Root).Open
	if filepath.IsAbs(file.Name) {
		open = os.Open
	}
	in, err := open(file.Name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, coverage.MaxSize))
	if err != nil {
		return nil, err
	}
	return coverage.Parse(file.Name, data)
}
