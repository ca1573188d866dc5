package resolve

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// inPackage resolves a specifier through package.json files: the importer's own "imports" and
// name, a dependency on a folder, or a member of the workspace.
func (s scriptSearch) inPackage(specifier string) Result {
	own := s.nearest(s.folder, "package.json")
	if own == "" {
		return Result{}
	}
	manifest := s.json(own)
	folder := path.Dir(own)
	if strings.HasPrefix(specifier, "#") {
		return s.mapped(folder, manifest.get("imports").members, specifier)
	}
	name, subpath := splitPackage(specifier)
	if name == "$lib" { // SvelteKit declares it in a generated file that git ignores.
		return found(s.module(path.Join(folder, "src/lib", subpath)))
	}
	if name != manifest.get("name").text {
		folder = s.packageFolder(own, name)
	}
	if folder == "" {
		return Result{}
	}
	exports := s.json(path.Join(folder, "package.json")).get("exports")
	switch {
	case len(exports.members) > 0 && strings.HasPrefix(exports.members[0].name, "."):
		return s.mapped(folder, exports.members, subpath)
	case subpath != ".":
		return found(
			cmp.Or(
				s.module(path.Join(folder, subpath)),
				s.built(folder, subpath),
				s.module(path.Join(folder, "src", subpath)),
			),
		)
	}
	return found(cmp.Or(s.target(folder, exports, "").File, s.inFolder(folder), s.file(path.Join(folder, "src/index"))))
}

// splitPackage cuts "@scope/name/a/b" into "@scope/name" and "./a/b".
func splitPackage(specifier string) (name, subpath string) {
	parts := strings.Split(specifier, "/")
	length := 1
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		length = 2
	}
	return strings.Join(parts[:length], "/"), strings.Join(append([]string{"."}, parts[length:]...), "/")
}

func (s scriptSearch) mapped(folder string, entries []jsonMember, specifier string) Result {
	entry, filling, _ := bestPattern(entries, specifier)
	return s.target(folder, entry.value, filling)
}

// target takes the first condition that leads to a file of the project, the tsconfig's own conditions first.
func (s scriptSearch) target(folder string, value jsonValue, filling string) Result {
	if entry := strings.ReplaceAll(value.text, "*", filling); strings.HasPrefix(entry, "./") {
		return found(s.built(folder, entry))
	} else if entry != "" && entry[0] != '#' && !strings.HasPrefix(entry, "../") &&
		s.packageFolder(path.Join(folder, "package.json"), entry) == "" {
		return Result{} // "imports" may name another package
	}
	var own, others []jsonValue
	for _, m := range value.members {
		if slices.Contains(s.options.conditions, m.name) {
			own = append(own, m.value)
		} else {
			others = append(others, m.value)
		}
	}
	for _, option := range slices.Concat(own, others, value.items) {
		if result := s.target(folder, option, filling); !result.Missing {
			return result
		}
	}
	return Result{Missing: true}
}

// bestPattern finds the entry with a specifier's exact name, or else with the longest start before its star.
func bestPattern(entries []jsonMember, specifier string) (best jsonMember, filling string, ok bool) {
	longest := -1
	for _, entry := range entries {
		prefix, suffix, starred := strings.Cut(entry.name, "*")
		if !starred && entry.name == specifier {
			return entry, "", true
		}
		rest, starts := strings.CutPrefix(specifier, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); starred && starts && ends && len(prefix) > longest {
			best = entry
			filling = middle
			longest = len(prefix)
		}
	}
	return best, filling, longest >= 0
}

// packageFolder finds a dependency's source in the project, or returns "".
func (r *Resolver) packageFolder(manifestFile, name string) string {
	manifest := r.json(manifestFile)
	wanted := ""
	for _, section := range [...]string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
		wanted = cmp.Or(wanted, manifest.get(section).get(name).text)
	}
	switch protocol, location, _ := strings.Cut(wanted, ":"); {
	case protocol == "npm":
		return ""
	case protocol == "workspace" && strings.LastIndexByte(location, '@') > 0:
		name = location[:strings.LastIndexByte(location, '@')]
	case protocol == "file" || protocol == "link" || protocol == "portal" ||
		protocol == "workspace" && strings.HasPrefix(location, "."):
		if folder := path.Join(path.Dir(manifestFile), location); r.has(path.Join(folder, "package.json")) {
			return folder
		}
	}
	for root := range upwards(path.Dir(manifestFile)) {
		members := remember(r, question{"workspace", root, ""}, func() map[string]string { return r.workspace(root) })
		if folder, ok := members[name]; ok &&
			!otherMajor(wanted, r.json(path.Join(folder, "package.json")).get("version").text) {
			return folder
		}
	}
	return ""
}

// otherMajor reports whether a range such as "^4.1" plainly rules out a member's version, so that
// the registry's package is installed. Version 0.0.0 is a placeholder that a release replaces.
func otherMajor(wanted, version string) bool {
	major, _, _ := strings.Cut(strings.TrimLeft(wanted, "^~"), ".")
	if _, err := strconv.Atoi(major); err != nil || strings.Contains(wanted, " ") || strings.Contains(wanted, "|") {
		return false
	}
	return version != "" && !strings.HasPrefix(version, "0.0.0") && !strings.HasPrefix(version, major+".")
}

type pnpmWorkspace struct{ Packages []string }

// workspace maps the names of a workspace's packages to their folders.
func (r *Resolver) workspace(root string) map[string]string {
	var pnpm pnpmWorkspace
	_ = yaml.Unmarshal(r.text(path.Join(root, "pnpm-workspace.yaml")), &pnpm) // A broken one names no members.
	declared := r.json(path.Join(root, "package.json")).get("workspaces")
	patterns := slices.Concat(declared.texts(), declared.get("packages").texts(), pnpm.Packages,
		r.json(path.Join(root, "lerna.json")).get("packages").texts())
	if len(patterns) == 0 {
		return nil
	}
	members := map[string]string{}
	for _, manifest := range r.endingIn("package.json") {
		folder := path.Dir(manifest)
		isMember := false
		for _, pattern := range patterns {
			if positive, negated := strings.CutPrefix(pattern, "!"); matches(path.Join(root, positive), folder) {
				isMember = !negated
			}
		}
		if name := r.json(manifest).get("name").text; isMember && members[name] == "" {
			members[name] = folder
		}
	}
	return members
}

// matches is path.Match with "**" for any number of folders.
func matches(pattern, folder string) bool {
	names := strings.Split(folder, "/")
	reached := make([]bool, len(names)+1) // by the number of names that the pattern so far can match
	reached[0] = true
	for part := range strings.SplitSeq(pattern, "/") {
		next := make([]bool, len(reached))
		for i := range reached {
			if part == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(part, names[i-1])
			}
		}
		reached = next
	}
	return reached[len(names)]
}
