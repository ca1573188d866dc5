package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type cargoTarget struct{ Name, Path string }

type cargoManifest struct {
	Package           struct{ Name string }
	Lib               cargoTarget
	Bin, Test, Bench  []cargoTarget
	Dependencies      map[string]any
	DevDependencies   map[string]any `toml:"dev-dependencies"`
	BuildDependencies map[string]any `toml:"build-dependencies"`
	Target            map[string]struct{ Dependencies map[string]any }
	Patch             map[string]map[string]any
	Workspace         *struct{ Dependencies map[string]any }
}

func (r *Resolver) cargo(file string) *cargoManifest {
	return remember(r, question{"cargo", file, ""}, func() *cargoManifest {
		manifest := new(cargoManifest)
		_ = toml.Unmarshal(r.text(file), manifest) // What was read before an error still helps.
		return manifest
	})
}

func (r *Resolver) libraryOf(folder string) string {
	return r.firstFile(path.Join(folder, cmp.Or(r.cargo(path.Join(folder, "Cargo.toml")).Lib.Path, "src/lib.rs")))
}

// RustCrate finds the root file of a crate that a file can name: its package's library, or a
// dependency whose source is in the project. It returns "" for any other.
func (r *Resolver) RustCrate(from, name string) string {
	folder := path.Dir(from)
	crates := remember(
		r,
		question{"crates", folder, ""},
		func() map[string]string { return r.crates(r.nearest(folder, "Cargo.toml")) },
	)
	return crates[name]
}

func (r *Resolver) crates(manifestFile string) map[string]string {
	crates := map[string]string{}
	if manifestFile == "" {
		return crates
	}
	folder := path.Dir(manifestFile)
	manifest := r.cargo(manifestFile)
	sections := []map[string]any{manifest.Dependencies, manifest.DevDependencies, manifest.BuildDependencies}
	for _, platform := range slices.Sorted(maps.Keys(manifest.Target)) {
		sections = append(sections, manifest.Target[platform].Dependencies)
	}
	for _, section := range sections {
		for _, name := range slices.Sorted(maps.Keys(section)) {
			source := r.dependencyFolder(folder, name, section[name])
			if source == "" {
				continue
			}
			if dependency := r.cargo(path.Join(source, "Cargo.toml")); dependency.Package.Name == name {
				name = cmp.Or(dependency.Lib.Name, name)
			}
			crates[strings.ReplaceAll(name, "-", "_")] = r.libraryOf(source)
		}
	}
	crates[strings.ReplaceAll(cmp.Or(manifest.Lib.Name, manifest.Package.Name), "-", "_")] = r.libraryOf(folder)
	return crates
}

// dependencyFolder follows a dependency's own path, or the workspace's entry or patch for it.
func (r *Resolver) dependencyFolder(folder, name string, entry any) string {
	pathOf := func(entry any) string {
		table, _ := entry.(map[string]any)
		relative, _ := table["path"].(string)
		return relative
	}
	if relative := pathOf(entry); relative != "" {
		return path.Join(folder, relative)
	}
	for dir := range upwards(folder) {
		if root := r.cargo(path.Join(dir, "Cargo.toml")); root.Workspace != nil {
			relative := cmp.Or(pathOf(root.Workspace.Dependencies[name]), pathOf(root.Patch["crates-io"][name]))
			if relative != "" {
				return path.Join(dir, relative)
			}
			break
		}
	}
	return ""
}

// crateRoots returns the files of a folder at which a crate starts.
func (r *Resolver) crateRoots(folder string) []string {
	return remember(r, question{"crate roots", folder, ""}, func() []string {
		roots := []string{path.Join(folder, "lib.rs"), path.Join(folder, "main.rs")}
		if file := r.nearest(folder, "Cargo.toml"); file != "" {
			manifest := r.cargo(file)
			for _, target := range slices.Concat([]cargoTarget{manifest.Lib}, manifest.Bin, manifest.Test,
				manifest.Bench) {
				roots = append(roots, path.Join(path.Dir(file), target.Path))
			}
		}
		return slices.DeleteFunc(roots, func(root string) bool { return path.Dir(root) != folder || !r.has(root) })
	})
}

// RustParents returns the files that could declare a file as their module. A crate's root has none.
func (r *Resolver) RustParents(file string) []string {
	folder := path.Dir(file)
	if r.IsCrateRoot(file) {
		return nil
	}
	if path.Base(file) == "mod.rs" {
		folder = path.Dir(folder)
	}
	if parent := r.firstFile(path.Join(folder, "mod.rs"), folder+".rs"); parent != "" && parent != file {
		return []string{parent}
	}
	return r.crateRoots(folder)
}

// IsCrateRoot reports whether a file's name or a manifest says that a crate starts there.
func (r *Resolver) IsCrateRoot(file string) bool {
	return slices.Contains(r.crateRoots(path.Dir(file)), file)
}

// RustModule resolves "mod name;". The name has dots inside inline modules, and is a path if it starts with "./".
// isRoot says that no module declares from.
func (r *Resolver) RustModule(from, name string, isRoot bool) Result {
	folder := path.Dir(from)
	if strings.HasPrefix(name, "./") {
		return found(r.firstFile(path.Join(folder, name)))
	}
	if path.Base(from) != "mod.rs" && !isRoot {
		folder = strings.TrimSuffix(from, ".rs")
	}
	base := path.Join(folder, strings.ReplaceAll(strings.ReplaceAll(name, "r#", ""), ".", "/"))
	return found(r.firstFile(base+".rs", path.Join(base, "mod.rs")))
}
