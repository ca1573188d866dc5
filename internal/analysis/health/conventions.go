package health

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/internal/analysis/health/naming"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

// Habits counts how the project writes each of its languages.
type Habits map[string]*Habit

// Habit is the counts of one language.
type Habit struct {
	Files int
	Names Names
	// Parts holds the names of each part of the project.
	Parts  map[string]Names
	Idioms [facts.IdiomCount]int
}

// Names is indexed like naming.Kinds.
type Names [len(naming.Kinds)]naming.Count

// PartOf names the part of the project that a file is in: its top folder, or its package in a monorepo.
func PartOf(file string) string {
	folders := strings.Split(files.Dir(file), "/")
	if len(folders) > 1 && slices.Contains(packageFolders, folders[0]) {
		return folders[0] + "/" + folders[1]
	}
	return folders[0]
}

// packageFolders hold the packages of a monorepo.
var packageFolders = []string{"packages", "apps", "crates", "services", "libs"}

// Add counts a file, or with a weight of -1 takes it out again.
func (h Habits) Add(path string, parsed *facts.Facts, weight int) {
	habit := cmp.Or(h[parsed.Language], &Habit{Parts: map[string]Names{}})
	h[parsed.Language] = habit
	part := habit.Parts[PartOf(path)]
	for _, name := range naming.Of(path, parsed.Language, parsed.Symbols) {
		kind := slices.Index(naming.Kinds[:], name.Kind)
		habit.Names[kind].Add(name.Text, parsed.Language, weight)
		part[kind].Add(name.Text, parsed.Language, weight)
	}
	habit.Parts[PartOf(path)] = part
	if part == (Names{}) {
		delete(habit.Parts, PartOf(path))
	}
	for idiom, n := range parsed.Idioms {
		habit.Idioms[idiom] += n * weight
	}
	habit.Files += weight
	if habit.Files == 0 {
		delete(h, parsed.Language)
	}
}

// Habits counts the measured files.
func (p *Project) Habits() Habits {
	habits := Habits{}
	for _, file := range p.Files {
		habits.Add(file.Path, file.Facts, 1)
	}
	return habits
}

// Languages are in order of their number of files.
func (h Habits) Languages() []string {
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(h))), func(a, b string) int {
		return h[b].Files - h[a].Files
	})
}

// Naming returns a language's conventions by kind of name.
func (h Habits) Naming(language string) map[string]naming.Convention {
	conventions := map[string]naming.Convention{}
	for i := 0; h[language] != nil && i < len(naming.Kinds); i++ {
		if convention, ok := h[language].Names[i].Majority(language, naming.Kinds[i]); ok {
			conventions[naming.Kinds[i]] = convention
		}
	}
	return conventions
}

// NamingIn returns the conventions of one part: the whole project's where the part keeps them, and else its own.
// own is set if the part differs from the whole.
func (h Habits) NamingIn(language, part string) (conventions map[string]naming.Convention, own bool) {
	conventions = h.Naming(language)
	for i := 0; h[language] != nil && i < len(naming.Kinds); i++ {
		kind := naming.Kinds[i]
		count := h[language].Parts[part][i]
		if whole := conventions[kind]; !whole.Binding || !count.Keeps(whole.Style) {
			conventions[kind], _ = count.Majority(language, kind)
			own = own || whole.Binding || conventions[kind].Binding
		}
	}
	return conventions, own
}

// Line sums up the firm conventions that hold for a file, or is "" if there are none.
func (h Habits) Line(language, path string) string {
	var parts []string
	conventions, own := h.NamingIn(language, PartOf(path))
	for _, kind := range naming.Kinds {
		if c := conventions[kind]; c.Binding {
			parts = append(parts, fmt.Sprintf("%s %ss", c.Style, kind))
		}
	}
	idioms := slices.DeleteFunc(h.Idioms(language), func(i Idiom) bool {
		// Tests that lie in the source are full of unwrap, and catching says nothing of how errors are made.
		return i.Name == facts.IdiomUnwrap.String() || i.Name == facts.IdiomCatch.String()
	})
	if len(idioms) > 0 && idioms[0].Errors && idioms[0].Count > 2 { // One use is no habit.
		parts = append(parts, idioms[0].Text)
	}
	if len(parts) == 0 {
		return ""
	}
	if own {
		language += " in " + PartOf(path) + "/"
	}
	return language + ": " + strings.Join(parts, ", ")
}

// Idiom is a way of writing code, and how often the project uses it.
type Idiom struct {
	Name  string `json:"name"`
	Text  string `json:"description"`
	Count int    `json:"count"`
	// Errors is set for a way of handling errors.
	Errors bool `json:"error_handling"`
}

var idiomTexts = [facts.IdiomCount]string{
	facts.IdiomErrorCheck: "errors returned and checked", facts.IdiomErrorWrap: "errors wrapped with context",
	facts.IdiomPropagate: "errors passed on with ?",
	facts.IdiomUnwrap:    "unwrap and expect", facts.IdiomPanic: "panics",
	facts.IdiomThrow:        "errors raised as exceptions",
	facts.IdiomCatch:        "exceptions caught",
	facts.IdiomPromiseChain: "promise chains", facts.IdiomAwait: "async and await",
	facts.IdiomCleanup: "resources released by scope", facts.IdiomGoroutine: "goroutines",
}

// Idioms returns those that a language uses: its error handling first, then by count.
func (h Habits) Idioms(language string) (idioms []Idiom) {
	for idiom := facts.Idiom(0); h[language] != nil && idiom < facts.IdiomCount; idiom++ {
		if n := h[language].Idioms[idiom]; n > 0 {
			idioms = append(idioms, Idiom{idiom.String(), idiomTexts[idiom], n, idiom <= facts.IdiomCatch})
		}
	}
	group := map[bool]int{false: 1}
	slices.SortStableFunc(idioms, func(a, b Idiom) int {
		return cmp.Or(group[a.Errors]-group[b.Errors], b.Count-a.Count)
	})
	return idioms
}

// Misnamed is a name that goes against a convention.
type Misnamed struct {
	naming.Name
	Suggestion string
	Convention naming.Convention
}

func (m Misnamed) String() string {
	return fmt.Sprintf("%s '%s' should be '%s'", strings.ToUpper(m.Kind[:1])+m.Kind[1:], m.Text, m.Suggestion)
}

// Misnamed returns a file's names that go against the conventions.
func (h Habits) Misnamed(path string, parsed *facts.Facts) (found []Misnamed) {
	conventions, _ := h.NamingIn(parsed.Language, PartOf(path))
	for _, name := range naming.Of(path, parsed.Language, parsed.Symbols) {
		c := conventions[name.Kind]
		repeated := slices.ContainsFunc(found, func(m Misnamed) bool { return m.Text == name.Text })
		if c.Binding && !name.Settled && !c.Style.Fits(name.Text) && !repeated {
			found = append(found, Misnamed{name, c.Style.Spell(name.Text), c})
		}
	}
	return found
}

// ownStyle is how many names of a kind show that a file follows some outside interface, such as a system's.
const ownStyle = 5

// Misnamed returns the violations that someone could fix, by file. A name that several files
// define belongs to an interface, and so does a style that a file keeps to throughout.
func (p *Project) Misnamed(habits Habits) map[string][]Misnamed {
	found := map[string][]Misnamed{}
	definers := map[string]int{}
	for _, file := range p.Files {
		if names := habits.Misnamed(file.Path, file.Facts); len(names) > 0 {
			found[file.Path] = names
			for _, name := range names {
				definers[name.Text]++
			}
		}
	}
	for path, names := range found {
		perKind := map[string]int{}
		for _, name := range names {
			perKind[name.Kind]++
		}
		if found[path] = slices.DeleteFunc(names, func(m Misnamed) bool {
			return definers[m.Text] > 1 || perKind[m.Kind] >= ownStyle
		}); len(found[path]) == 0 {
			delete(found, path)
		}
	}
	return found
}
