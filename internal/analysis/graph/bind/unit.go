package bind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/index"
	"cairn/internal/source/lang"
)

// unit is what one file offers to look-ups.
type unit struct {
	path, pkg string
	// namespaces is the Facts' list, for a file that has several.
	namespaces []lang.Binding
	dialect    *dialect
	// home is the scope that the file's names belong to, or its path if they are its own.
	home    string
	entries map[string]entry
	imports []lang.Import
	// aliases holds the names that imports bind, and exports those that a script offers.
	aliases map[string]alias
	exports map[string]lang.Expr
}

// entry is a symbol or a field.
type entry struct {
	// kind is "" for a field.
	kind     lang.Kind
	exported bool
	declared *lang.Declared
}

type alias struct {
	from *lang.Import
	name string
	// contested is set if another import gives the same alias to something else.
	contested bool
}

func newUnit(file string, facts *lang.Facts) *unit {
	u := &unit{path: file, pkg: facts.Package, namespaces: facts.Namespaces, dialect: dialectOf(facts.Language), imports: facts.Imports}
	if u.dialect == nil {
		return nil
	}
	u.home = u.dialect.scopeOf(file, facts.Package)
	if u.home == "" {
		u.home = file
	}
	u.entries = make(map[string]entry, len(facts.Symbols)+len(facts.Declared)/2)
	for _, s := range facts.Symbols {
		if _, overloaded := u.entries[s.Name]; !overloaded {
			u.entries[s.Name] = entry{kind: s.Kind, exported: s.Exported}
		}
	}
	for i := range facts.Declared {
		d := &facts.Declared[i]
		e := u.entries[d.Name]
		e.declared = d
		u.entries[d.Name] = e
	}
	u.aliases = map[string]alias{}
	u.exports = map[string]lang.Expr{}
	for i := range u.imports {
		from := &u.imports[i]
		for _, b := range from.Names {
			if b.Alias != "" {
				u.addAlias(from, b)
			}
		}
	}
	for _, b := range facts.Exports {
		u.exports[b.Alias] = lang.Expr(b.Name)
	}
	return u
}

func (u *unit) addAlias(from *lang.Import, b lang.Binding) {
	name := b.Alias
	if from.Kind == lang.Reexport && u.dialect.explicitExports {
		name = reexported + name
	}
	a, taken := u.aliases[name]
	if !taken {
		a = alias{from: from, name: b.Name}
	} else if u.dialect.importsRebind && (a.from.Path != from.Path || a.name != b.Name) {
		a.contested = true
	}
	u.aliases[name] = a
}

// packages lists the file's namespaces.
func (u *unit) packages() []string {
	packages := []string{u.pkg}
	for _, b := range u.namespaces {
		if !slices.Contains(packages, b.Alias) {
			packages = append(packages, b.Alias)
		}
	}
	return packages
}

// packagesOf lists the namespaces in which the file defines a name, or the type that it is a member of.
func (u *unit) packagesOf(name string) (packages []string) {
	top, _, _ := strings.Cut(name, ".")
	for _, b := range u.namespaces {
		if b.Name == top {
			packages = append(packages, b.Alias)
		}
	}
	if packages == nil {
		return []string{u.pkg}
	}
	return packages
}

// mixedScope holds the files with several namespaces. Their names have the keys of their true scopes.
const mixedScope = "mixed"

// keysOf returns the keys under which other files look for a name of this one.
func (u *unit) keysOf(name string) (keys []resolve.Key) {
	for _, pkg := range u.packagesOf(name) {
		keys = append(keys, resolve.NameKey(u.dialect.scopeOf(u.path, pkg), name))
	}
	return keys
}

// reexported marks the aliases that other files see and the file's own code does not.
const reexported = "export "

// globalImports is a name by which C# files with "global using" are found in their scope.
const globalImports = "global using"

// importsKey is watched by whoever goes through a file's imports that bind no name of their own.
func importsKey(file string) resolve.Key { return resolve.NameKey("imports", file) }

// Member is a file's part in a scope.
type Member = index.Member

// MemberOf describes a file to its scope. It reports false in languages without scopes.
func MemberOf(file string, facts *lang.Facts) (Member, bool) {
	d := dialectOf(facts.Language)
	if d == nil || d.family == "" {
		return Member{}, false
	}
	m := Member{Path: file, Scope: d.scopeOf(file, facts.Package), Package: facts.Package}
	if facts.Namespaces != nil {
		return mixedMember(newUnit(file, facts)), true
	}
	for _, s := range facts.Symbols {
		m.Names = append(m.Names, resolve.NameKey(m.Scope, s.Name))
	}
	if d.scattered {
		for _, declared := range facts.Declared {
			m.Names = append(m.Names, resolve.NameKey(m.Scope, declared.Name))
		}
	}
	if facts.Language == "csharp" && slices.ContainsFunc(facts.Imports, func(i lang.Import) bool { return i.Kind == lang.Reexport }) {
		m.Names = append(m.Names, resolve.NameKey(m.Scope, globalImports))
	}
	slices.Sort(m.Names)
	m.Names = slices.Compact(m.Names)
	return m, true
}

func mixedMember(u *unit) Member {
	m := Member{Path: u.path, Scope: mixedScope, Package: u.pkg}
	for name := range u.entries {
		m.Names = append(m.Names, u.keysOf(name)...)
	}
	for _, pkg := range u.packages() {
		m.Names = append(m.Names, rosterKey(u.dialect.scopeOf(u.path, pkg)))
	}
	slices.Sort(m.Names)
	m.Names = slices.Compact(m.Names)
	return m
}

// Differences returns the keys whose answers a change to a file may have changed. The facts of a
// version that is absent or unparsed are nil.
func Differences(file string, before, after *lang.Facts) (keys []resolve.Key) {
	old := offerings(file, before)
	current := offerings(file, after)
	for key, text := range old {
		if current[key] != text {
			keys = append(keys, key)
		}
	}
	for key := range current {
		if _, ok := old[key]; !ok {
			keys = append(keys, key)
		}
	}
	return keys
}

// offerings describes all that other files can learn from one, by the key that they watch when they do.
func offerings(file string, facts *lang.Facts) map[resolve.Key]string {
	if facts == nil || dialectOf(facts.Language) == nil {
		return nil
	}
	u := newUnit(file, facts)
	parts := map[resolve.Key][]string{}
	add := func(key resolve.Key, text string) { parts[key] = append(parts[key], text) }
	for name, e := range u.entries {
		text := u.pkg + " " + string(e.kind) + " " + strconv.FormatBool(e.exported)
		if e.declared != nil {
			text += fmt.Sprint(e.declared.Types, e.declared.Bases)
		}
		if u.namespaces != nil {
			text += fmt.Sprint(u.packagesOf(name))
			for _, key := range u.keysOf(name) {
				add(key, text)
			}
		}
		add(resolve.NameKey(u.home, name), text)
	}
	for name, a := range u.aliases {
		add(resolve.NameKey(file, strings.TrimPrefix(name, reexported)), fmt.Sprint(name, a.from.Path, a.from.Kind, a.name, a.contested))
	}
	for name, expr := range u.exports {
		add(resolve.NameKey(file, name), string(expr))
	}
	unnamed := fmt.Sprint(u.packages())
	for _, i := range u.imports {
		if len(i.Names) == 0 || slices.ContainsFunc(i.Names, func(b lang.Binding) bool { return b.Alias == "" }) {
			unnamed += fmt.Sprint(" ", i.Path, i.Kind, i.Names)
		}
		if i.Kind == lang.Reexport && facts.Language == "csharp" {
			add(resolve.NameKey(u.home, globalImports), i.Path)
		}
	}
	add(importsKey(file), unnamed)
	add(parsedKey(file), "")
	add(rosterKey(u.home), u.pkg)
	for _, pkg := range u.packages()[1:] {
		add(rosterKey(u.dialect.scopeOf(file, pkg)), pkg)
	}
	texts := make(map[resolve.Key]string, len(parts))
	for key, list := range parts {
		slices.Sort(list)
		texts[key] = "=" + strings.Join(list, "\n")
	}
	return texts
}

// parsedKey is watched by whoever depends on whether a file has facts.
func parsedKey(file string) resolve.Key { return resolve.NameKey("parsed", file) }

// rosterKey is watched by whoever depends on which files a scope has.
func rosterKey(scope string) resolve.Key { return resolve.NameKey("roster", scope) }

func owner(name string) string {
	receiver, _ := lang.Expr(name).Cut()
	return string(receiver)
}

func lastName(name string) string {
	_, last := lang.Expr(name).Cut()
	return last
}

func join(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "." + name
}
