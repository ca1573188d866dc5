package health

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"

	"cairn/internal/source/files"
	"cairn/internal/source/history"
)

// Signals are what a file's risk is computed from. Those of the history are relative to the project's mean.
type Signals map[string]float64

// RiskModel is a logistic regression of whether a file is fixed in the next year. "bench risk --write" fits it.
type RiskModel struct {
	Bias    float64 `json:"bias"`
	Weights Signals `json:"weights"`
}

//go:embed risk.json
var riskJSON []byte

var riskModel = sync.OnceValue(func() (m RiskModel) {
	if err := json.Unmarshal(riskJSON, &m); err != nil {
		panic(err) // It is part of the program.
	}
	return m
})

// SignalNames lists the keys of Signals.
var SignalNames = []string{"lines", "complexity", "users", "changes", "fixes", "authors", "folder", "dependencies"}

// Chance is that of a fix in the next year, in a project that is as busy as the usual one.
func (m RiskModel) Chance(signals Signals) float64 {
	sum := m.Bias
	for _, name := range SignalNames {
		sum += m.Weights[name] * signals[name]
	}
	return 1 / (1 + math.Exp(-sum))
}

// Risk rates a file from 0 to 10 for how likely it is to need a fix.
func (p *Project) Risk(file *File) float64 { return Round(10*riskModel().Chance(p.Signals(file)), 2) }

// past is what the history says of one file. In its sums an older commit counts for less, and so does one that is
// scattered over many files.
type past struct {
	changes, fixes, recent float64
	// age is that of its oldest commit, in days.
	age float64
	// authors are those of the last year.
	authors []uint32
	// dependencies is the changes of the files that it uses, each shared among their users.
	dependencies float64
}

// The days after which a commit counts half.
const (
	recentHalfLife = 90
	changeHalfLife = 365
	fixHalfLife    = 730
)

// pasts is the history of all measured files.
type pasts struct {
	files map[string]*past
	// total sums all files, and folders those of each folder.
	total   totals
	folders map[string]totals
}

type totals struct{ files, changes, fixes, recent float64 }

func (t totals) with(of *past) totals {
	return totals{t.files + 1, t.changes + of.changes, t.fixes + of.fixes, t.recent + of.recent}
}

func (p *Project) readPasts(log *history.Log) pasts {
	all := pasts{files: map[string]*past{}, folders: map[string]totals{}}
	for _, file := range p.Files {
		all.files[file.Path] = &past{age: math.Inf(1)}
	}
	for i := 0; log != nil && i < len(log.Commits); i++ {
		commit := &log.Commits[i]
		for _, id := range commit.Files {
			if of := all.files[log.Paths[id]]; of != nil {
				of.add(commit, max(0, float64(log.Commits[0].Time-commit.Time)/day))
			}
		}
	}
	for _, file := range p.Files {
		folder := files.Dir(file.Path)
		all.total = all.total.with(all.files[file.Path])
		all.folders[folder] = all.folders[folder].with(all.files[file.Path])
	}
	for _, edge := range p.Edges {
		all.files[edge.From].dependencies += all.files[edge.To].changes / float64(1+p.File(edge.To).FanIn)
	}
	return all
}

// add takes a file's commits, the newest first.
func (p *past) add(commit *history.Commit, age float64) {
	share := 1 / math.Sqrt(float64(len(commit.Files)))
	p.age = age
	p.changes += share * math.Exp2(-age/changeHalfLife)
	p.recent += math.Exp2(-age / recentHalfLife)
	if commit.FixesBug() {
		p.fixes += share * math.Exp2(-age/fixHalfLife)
	}
	if age <= year/day && !slices.Contains(p.authors, commit.Author) {
		p.authors = append(p.authors, commit.Author)
	}
}

// Signals describes a file to the model.
func (p *Project) Signals(file *File) Signals {
	all := p.pasts()
	own := all.files[file.Path]
	folder := all.folders[files.Dir(file.Path)]
	// relative is 0 for a file at the mean, and for any file of a project without a history.
	relative := func(value, total float64) float64 {
		const floor = 0.2
		if total == 0 {
			return 0
		}
		return math.Log((value*all.total.files/total + floor) / (1 + floor))
	}
	// A young file has had less time to gather changes.
	const headStart = 45
	elapsed := 1 - math.Exp2(-(own.age+headStart)/changeHalfLife)
	neighbours := (folder.recent - own.recent + all.total.recent/all.total.files) / folder.files
	return Signals{
		"lines":        math.Log1p(float64(file.Facts.CodeLines)),
		"complexity":   math.Log1p(float64(Complexity(file.Facts))),
		"users":        math.Log1p(float64(file.FanIn)),
		"changes":      relative(own.changes/elapsed, all.total.changes),
		"fixes":        relative(own.fixes, all.total.fixes),
		"authors":      math.Log1p(float64(len(own.authors))),
		"folder":       relative(neighbours, all.total.recent),
		"dependencies": relative(own.dependencies, all.total.changes),
	}
}

// Reasons says in plain words what raises a file's risk.
func (p *Project) Reasons(file *File) (reasons []string) {
	const long, manyAuthors, busy = 300, 3, 0.5
	signals := p.Signals(file)
	add := func(holds bool, text string) {
		if holds {
			reasons = append(reasons, text)
		}
	}
	authors := len(p.pasts().files[file.Path].authors)
	add(file.Changes > 0, DescribeActivity(file.Activity))
	add(authors >= manyAuthors, fmt.Sprintf("%d authors", authors))
	add(file.Facts.CodeLines >= long, fmt.Sprintf("%d lines of code", file.Facts.CodeLines))
	add(hasComplexFunction(file.Facts, p.Settings.Health), "has too complex a function")
	add(file.IsCentral(), fmt.Sprintf("used by %d files", file.FanIn))
	add(signals["folder"] >= busy, "in a busy folder")
	return reasons
}

// DescribeActivity words the changes and fixes of a year.
func DescribeActivity(a history.Activity) string {
	times := func(n int) string {
		if n == 1 {
			return "once"
		}
		return fmt.Sprintf("%d times", n)
	}
	switch a.Fixes {
	case 0:
		return "changed " + times(a.Changes) + " this year"
	case a.Changes:
		return "fixed " + times(a.Fixes) + " this year"
	}
	return fmt.Sprintf("fixed %s this year, in %d changes", times(a.Fixes), a.Changes)
}
