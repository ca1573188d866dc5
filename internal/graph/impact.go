package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"cairn/internal/index"
	"cairn/internal/lang"
	"cairn/internal/scan"
)

// Affected is a file that depends on what changed.
type Affected struct {
	Path  string
	Depth int
	// Via is the file through which it does: a changed one at depth 1, else one that is affected at Depth-1.
	Via string
}

// Change is what Impact starts from.
type Change struct {
	// Files may include deleted ones.
	Files   []string
	Symbols []Symbol
	// Earlier is how the files were before the change, where that is known.
	Earlier Earlier
}

// Impact returns the files that depend on a change, nearest first, up to a depth; 0 is any. From
// a file it follows every edge. From a symbol it follows only references, from symbol to symbol.
func (g *Graph) Impact(change Change, depth int) ([]Affected, error) {
	former, err := formerUsers(g.index, change.Earlier)
	if err != nil {
		return nil, err
	}
	s := spread{Graph: g, former: former, listed: map[string]bool{}, seen: map[Symbol]bool{}}
	for _, file := range change.Files {
		s.listed[file] = true
		s.reach(Symbol{Path: file})
	}
	for _, symbol := range change.Symbols {
		s.listed[symbol.Path] = true
		s.reach(symbol)
	}
	for s.depth = 1; len(s.next) > 0 && (depth == 0 || s.depth <= depth); s.depth++ {
		frontier := map[string][]string{}
		for _, symbol := range s.next {
			frontier[symbol.Path] = append(frontier[symbol.Path], symbol.Name)
		}
		s.next = nil
		for _, file := range slices.Sorted(maps.Keys(frontier)) {
			if err := s.from(file, frontier[file]); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(s.affected, func(a, b Affected) int { return cmp.Or(a.Depth-b.Depth, strings.Compare(a.Path, b.Path)) })
	return s.affected, nil
}

// spread is a breadth-first search over files and symbols. A Symbol without a name is a whole file.
type spread struct {
	*Graph
	former   map[string][]string
	depth    int
	next     []Symbol
	seen     map[Symbol]bool
	listed   map[string]bool
	affected []Affected
}

func (s *spread) reach(symbol Symbol) {
	if !s.seen[symbol] {
		s.seen[symbol] = true
		s.next = append(s.next, symbol)
	}
}

func (s *spread) list(file, via string) {
	if !s.listed[file] {
		s.listed[file] = true
		s.affected = append(s.affected, Affected{file, s.depth, via})
	}
}

func (s *spread) from(file string, names []string) error {
	if !slices.Contains(names, "") {
		return s.fromSymbols(file, names)
	}
	dependents, err := s.dependents(file)
	for _, dependent := range dependents {
		s.list(dependent, file)
		s.reach(Symbol{Path: dependent})
	}
	return err
}

func (s *spread) dependents(file string) (files []string, err error) {
	files = slices.Concat(s.former[file], s.governed(file))
	if s.index.File(file) == nil {
		return files, nil
	}
	edges, err := s.users(file)
	for _, e := range edges {
		files = append(files, e.From)
	}
	return files, err
}

// governed returns the tests for which pytest loads a conftest.py, though none imports it.
func (g *Graph) governed(file string) (tests []string) {
	if path.Base(file) != "conftest.py" {
		return nil
	}
	below := g.index.Under(scan.Dir(file))
	for i := range below {
		if below[i].Language == "python" && isRunnableTest(&below[i]) {
			tests = append(tests, below[i].Path)
		}
	}
	return tests
}

// fromSymbols first spreads inside the file, which takes no step in depth. A type stands for its members too.
func (s *spread) fromSymbols(file string, names []string) error {
	changed := map[string]bool{}
	for _, name := range names {
		changed[name] = true
	}
	isChanged := func(t Symbol) bool {
		owner, _ := lang.Expr(t.Name).Cut()
		return t.Path == file && (changed[t.Name] || s.depth == 1 && slices.Contains(names, string(owner)))
	}
	own, err := s.References(file)
	for grew := err == nil; grew; {
		grew = false
		for _, r := range own {
			if r.From != "" && !changed[r.From] && slices.ContainsFunc(r.Targets, isChanged) {
				changed[r.From], s.seen[Symbol{Path: file, Name: r.From}], grew = true, true, true
			}
		}
	}
	return s.eachUser(file, func(user string) error {
		bound, err := s.References(user)
		for _, r := range bound {
			if user == file || !slices.ContainsFunc(r.Targets, isChanged) {
				continue
			}
			if s.list(user, file); r.From != "" {
				s.reach(Symbol{Path: user, Name: r.From})
			}
		}
		return err
	})
}

// TestsAmong picks the files that hold tests. Helpers and data in a test folder are not run.
func (g *Graph) TestsAmong(paths []string) (tests []string) {
	for _, candidate := range paths {
		if file := g.index.File(candidate); file != nil && (isRunnableTest(file) || g.hasInlineTests(file)) {
			tests = append(tests, candidate)
		}
	}
	return tests
}

// hasInlineTests reports whether a Rust file holds its own tests, in the usual module.
func (g *Graph) hasInlineTests(file *index.File) bool {
	if file.Language != "rust" || !file.Parsed {
		return false
	}
	symbols, _ := g.index.BareSymbols(file) // A file that cannot be read has no known tests.
	return slices.ContainsFunc(symbols, func(s lang.Symbol) bool {
		return strings.HasPrefix(s.Name, "tests.") || strings.HasPrefix(s.Name, "test.")
	})
}

func isRunnableTest(file *index.File) bool {
	if file.Category != scan.Test || !file.IsCode() {
		return false
	}
	name := path.Base(file.Path)
	switch file.Language {
	case "go":
		return strings.HasSuffix(name, "_test.go")
	case "python", "java", "kotlin", "php", "ruby":
		lower := strings.ToLower(name)
		return name != "conftest.py" && (scan.TestSubject(name) != "" || strings.Contains(lower, "test") && !strings.Contains(lower, "helper"))
	}
	return name != "mod.rs"
}
