package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// compilerOptions is what a tsconfig or jsconfig says about paths. Folders are relative to the root.
type compilerOptions struct {
	baseURL, outDir, rootDir string
	paths                    []jsonMember
	// pathsFolder holds the config that declares paths, and configFolder the one that was asked for.
	pathsFolder, configFolder            string
	rootDirs, moduleSuffixes, conditions []string
}

func (o *compilerOptions) pathsBase() string { return cmp.Or(o.baseURL, o.pathsFolder) }

const configDir = "${configDir}"

// scriptOptions returns the options that hold for a folder's files.
func (r *Resolver) scriptOptions(folder string) *compilerOptions {
	return remember(r, question{"options", folder, ""}, func() *compilerOptions {
		config := r.nearest(folder, "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
		if config == "" {
			return new(compilerOptions)
		}
		// A config that only refers to others leaves each file to the one that includes it.
		for _, reference := range r.json(config).get("references").items {
			other := path.Join(path.Dir(config), reference.get("path").text)
			if path.Dir(other) == path.Dir(config) && r.includes(other, folder) &&
				r.compilerOptions(other).paths != nil {
				config = other
				break
			}
		}
		return r.compilerOptions(config)
	})
}

func (r *Resolver) includes(config, folder string) bool {
	patterns := r.json(config).get("include").texts()
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		fixed, _, _ := strings.Cut(pattern, "*")
		_, below := cutFolder(folder+"/", path.Join(path.Dir(config), fixed))
		return below
	})
}

func (r *Resolver) compilerOptions(config string) *compilerOptions {
	return remember(r, question{"tsconfig", config, ""}, func() *compilerOptions {
		options := &compilerOptions{configFolder: path.Dir(config)}
		r.applyConfig(options, config, map[string]bool{})
		return options
	})
}

// applyConfig applies the configs that one extends, then its own options.
func (r *Resolver) applyConfig(o *compilerOptions, config string, seen map[string]bool) {
	if config == "" || seen[config] {
		return
	}
	seen[config] = true
	document := r.json(config)
	folder := path.Dir(config)
	for _, base := range document.get("extends").texts() {
		r.applyConfig(o, r.extended(folder, base), seen)
	}
	locate := func(relative string) string {
		if rest, ok := strings.CutPrefix(relative, configDir); ok {
			return path.Join(o.configFolder, rest)
		}
		return path.Join(folder, relative)
	}
	for _, option := range document.get("compilerOptions").members {
		switch value := option.value; option.name {
		case "baseUrl":
			o.baseURL = locate(value.text)
		case "outDir":
			o.outDir = locate(value.text)
		case "rootDir":
			o.rootDir = locate(value.text)
		case "paths":
			o.paths = value.members
			o.pathsFolder = folder
		case "moduleSuffixes":
			o.moduleSuffixes = value.texts()
		case "customConditions":
			o.conditions = value.texts()
		case "rootDirs":
			o.rootDirs = nil
			for _, dir := range value.texts() {
				o.rootDirs = append(o.rootDirs, locate(dir))
			}
		}
	}
}

// pathTarget locates one target of "paths".
func (o *compilerOptions) pathTarget(target, filling string) string {
	target = strings.Replace(target, "*", filling, 1)
	if rest, ok := strings.CutPrefix(target, configDir); ok {
		return path.Join(o.configFolder, rest)
	}
	return path.Join(o.pathsBase(), target)
}

// extended finds a base config by its path, or in a package of the workspace.
func (r *Resolver) extended(folder, base string) string {
	if !strings.HasPrefix(base, ".") {
		name, subpath := splitPackage(base)
		folder = r.packageFolder(cmp.Or(r.nearest(folder, "package.json"), "package.json"), name)
		if folder == "" {
			return ""
		}
		base = cmp.Or(r.json(path.Join(folder, "package.json")).get("exports").get(subpath).text, subpath)
	}
	target := path.Join(folder, base)
	return r.firstFile(target, target+".json", path.Join(target, "tsconfig.json"))
}
