package resolve

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// goModule is a module whose source is in the project.
type goModule struct{ path, folder string }

// Go resolves an import path to a package's folder.
func (r *Resolver) Go(from, importPath string) Result {
	folder := path.Dir(from)
	modFile := remember(r, question{"go.mod", folder, ""}, func() string { return r.nearest(folder, "go.mod") })
	return remember(r, question{"go", modFile, importPath}, func() Result { return r.goPackage(modFile, importPath) })
}

func (r *Resolver) goPackage(modFile, importPath string) Result {
	if modFile == "" {
		return Result{}
	}
	var best goModule
	modules := remember(r, question{"go modules", modFile, ""}, func() []goModule { return r.goModules(modFile) })
	for _, m := range modules {
		if strings.HasPrefix(importPath+"/", m.path+"/") && len(m.path) > len(best.path) {
			best = m
		}
	}
	if best.path != "" {
		folder := path.Join(best.folder, importPath[len(best.path):])
		if !r.hasFolder(folder) {
			return Result{Missing: true}
		}
		if path.Dir(r.nearest(folder, "go.mod")) == best.folder { // Else it is another module, fetched like any other.
			return Result{Folder: folder}
		}
	}
	candidates := []string{path.Join(path.Dir(modFile), "vendor", importPath)}
	for dir := range upwards(path.Dir(modFile)) {
		if r.goModulePath(dir) == "std" {
			candidates = append(candidates, path.Join(dir, importPath))
		}
	}
	for _, folder := range candidates {
		if r.hasFolder(folder) {
			return Result{Folder: folder}
		}
	}
	return Result{}
}

func (r *Resolver) goModulePath(folder string) string {
	return remember(r, question{"go module path", folder, ""}, func() string {
		return modfile.ModulePath(r.text(path.Join(folder, "go.mod")))
	})
}

// goModules lists the modules that one can import from source: itself, its workspace's, and its
// replacements by folders.
func (r *Resolver) goModules(modFile string) (modules []goModule) {
	add := func(modulePath, folder string) {
		if modulePath != "" {
			modules = append(modules, goModule{modulePath, folder})
		}
	}
	replace := func(in string, replacements []*modfile.Replace) {
		for _, with := range replacements {
			if with.New.Version == "" {
				add(with.Old.Path, path.Join(path.Dir(in), strings.ReplaceAll(with.New.Path, `\`, "/")))
			}
		}
	}
	folder := path.Dir(modFile)
	add(r.goModulePath(folder), folder)
	if workFile := r.nearest(folder, "go.work"); workFile != "" {
		if work, err := modfile.ParseWork(workFile, r.text(workFile), nil); err == nil {
			for _, use := range work.Use {
				used := path.Join(path.Dir(workFile), use.Path)
				add(r.goModulePath(used), used)
			}
			replace(workFile, work.Replace)
		}
	}
	if mod, err := modfile.Parse(modFile, r.text(modFile), nil); err == nil {
		replace(modFile, mod.Replace)
	}
	// A replacement outside the root is not the project's.
	return slices.DeleteFunc(modules, func(m goModule) bool { return strings.HasPrefix(m.folder+"/", "../") })
}
