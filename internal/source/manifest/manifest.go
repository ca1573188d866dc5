// Package manifest reads a project's manifests: what it is built with, and how to build, test and start it.
// It runs nothing.
package manifest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Stack is what a project's files say about it.
type Stack struct {
	Name string `json:"name"`
	// Languages are in order of their share of the source files.
	Languages  []Language `json:"languages"`
	Manifests  []string   `json:"manifests"`
	Frameworks []string   `json:"frameworks"`
	// Members are the folders of a monorepo's packages.
	Members []string `json:"members"`
	// Toolchains maps a tool, such as go or node, to the version that the project asks for.
	Toolchains  map[string]string `json:"toolchains"`
	EntryPoints []string          `json:"entry_points"`
	Build       []string          `json:"build"`
	Test        []string          `json:"test"`
	// Unreadable names the manifests that could not be parsed.
	Unreadable []string `json:"unreadable"`
	// Dependencies are the names that the manifests ask for, in no order.
	Dependencies []string `json:"-"`
}

// Tools are the keys that Toolchains can have.
var Tools = []string{
	"go",
	"node",
	"typescript",
	"npm",
	"pnpm",
	"yarn",
	"bun",
	"python",
	"rust",
	"java",
	"dotnet",
	"ruby",
	"php",
}

// Language is one language and how many files are written in it.
type Language struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
}

// File is one of the project's own files: no test data, example or vendored copy.
type File struct {
	Path string
	// Language is set for source files.
	Language string
}

// detector gathers one Stack.
type detector struct {
	Stack
	paths map[string]bool
	// sources counts the files of each language.
	sources map[string]int
	// dir and kind are the folder and the name of the manifest in hand.
	dir, kind string
	// testedAtRoot holds the kinds of manifest that gave a test command in the root.
	testedAtRoot []string
	// memberGlobs are the workspace patterns met so far, relative to the root.
	memberGlobs []string
}

// readerOf returns the function that reads a manifest of this name, or nil.
func readerOf(name string) func(*detector, []byte) error {
	switch name {
	case "go.mod":
		return (*detector).goMod
	case "go.work":
		return (*detector).goWork
	case "package.json":
		return (*detector).packageJSON
	case "pnpm-workspace.yaml":
		return (*detector).pnpmWorkspace
	case "pyproject.toml":
		return (*detector).pyproject
	case "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "Gemfile",
		"test-requirements.txt", "dev-requirements.txt", "requirements-test.txt", "requirements-dev.txt":
		return (*detector).requirements
	case "Rakefile":
		return (*detector).rakefile
	case "tox.ini":
		return command("", "tox")
	case "pytest.ini":
		return func(d *detector, _ []byte) error {
			d.pytest()
			return nil
		}
	case "Cargo.toml":
		return (*detector).cargo
	case "pom.xml":
		return (*detector).maven
	case "build.gradle", "build.gradle.kts":
		return (*detector).gradle
	case "settings.gradle", "settings.gradle.kts":
		return (*detector).gradleSettings
	case "composer.json":
		return (*detector).composer
	case "phpunit.xml", "phpunit.xml.dist":
		return command("", "vendor/bin/phpunit")
	case ".rspec":
		return command("", "bundle exec rspec")
	case "Makefile", "GNUmakefile":
		return (*detector).makefile
	case "CMakeLists.txt":
		return (*detector).cmake
	case "Package.swift":
		return (*detector).swiftPackage
	case "tsconfig.json", "jsconfig.json":
		return command("", "")
	case ".nvmrc", ".node-version":
		return pin("node")
	case ".python-version":
		return pin("python")
	case ".ruby-version":
		return pin("ruby")
	case "rust-toolchain.toml":
		return (*detector).rustToolchain
	}
	switch path.Ext(name) {
	case ".csproj":
		return (*detector).dotnet
	case ".sln", ".slnx":
		return command("dotnet build", "dotnet test")
	}
	return nil
}

// IsManifest reports whether a change to the file's text can change the Stack.
func IsManifest(file string) bool { return readerOf(path.Base(file)) != nil }

// Configures reports whether a file sets the dependencies or the build of the code around it.
func Configures(file string) bool {
	switch name := path.Base(file); name {
	case "go.sum",
		"package-lock.json",
		"pnpm-lock.yaml",
		"yarn.lock",
		"bun.lock",
		"uv.lock",
		"poetry.lock",
		"Pipfile.lock",
		"Cargo.lock",
		"Gemfile.lock",
		"composer.lock":
		return true
	default:
		isTSConfig, _ := path.Match("tsconfig*.json", name)
		isRequirements, _ := path.Match("requirements*.txt", name)
		return isTSConfig || isRequirements || IsManifest(file)
	}
}

// Detect reads the manifests among files. read gives a file's text, or nil.
func Detect(folder string, files []File, read func(path string) []byte) Stack {
	d := &detector{Stack: Stack{Toolchains: map[string]string{}}, paths: make(map[string]bool, len(files))}
	counts := map[string]int{}
	d.sources = counts
	for _, file := range files {
		d.paths[file.Path] = true
		if file.Language != "" {
			counts[file.Language]++
		}
		if IsManifest(file.Path) {
			d.Manifests = append(d.Manifests, file.Path)
		} else if isUsualEntry(file.Path) {
			d.EntryPoints = append(d.EntryPoints, file.Path)
		}
	}
	slices.SortFunc(d.Manifests, byDepth)
	for _, manifest := range d.Manifests {
		d.dir = path.Dir(manifest)
		d.kind = path.Base(manifest)
		if readerOf(path.Base(manifest))(d, read(manifest)) != nil {
			d.Unreadable = append(d.Unreadable, manifest)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		d.Languages = append(d.Languages, Language{name, counts[name]})
	}
	slices.SortStableFunc(d.Languages, func(a, b Language) int { return cmp.Compare(b.Files, a.Files) })
	d.findMembers()
	if len(d.Test) == 0 && d.paths["manage.py"] {
		d.Test = []string{"python manage.py test"}
	}
	// Many projects pin Ruby or Python only for a tool that they use.
	for _, tool := range []string{"ruby", "python"} {
		if counts[tool] == 0 && len(counts) > 0 {
			delete(d.Toolchains, tool)
		}
	}
	d.EntryPoints = slices.DeleteFunc(d.EntryPoints, isForTesting)
	d.Name = cmp.Or(d.Name, folder)
	for _, list := range []*[]string{&d.Frameworks, &d.Members, &d.EntryPoints} {
		slices.SortFunc(*list, byDepth)
		*list = slices.Compact(*list)
	}
	return d.Stack
}

func byDepth(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
}

// isForTesting knows the programs that only serve the tests, which lie among the source.
func isForTesting(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return folder == "testing" || folder == "test" || folder == "fuzz" || strings.HasPrefix(folder, "test-")
	})
}

func isUsualEntry(file string) bool {
	switch name := path.Base(file); name {
	case "main.go",
		"__main__.py",
		"manage.py",
		"main.rs",
		"Main.java",
		"Main.kt",
		"Program.cs",
		"main.c",
		"main.cpp",
		"main.swift",
		"config.ru":
		return true
	case "main.py":
		return strings.Count(file, "/") <= 2
	default:
		return strings.HasSuffix(name, "Application.java") ||
			strings.HasSuffix(file, ".rs") && strings.HasSuffix(path.Dir(file), "src/bin")
	}
}

// findMembers keeps the folders that a workspace pattern names and that hold a manifest.
func (d *detector) findMembers() {
	for _, manifest := range d.Manifests {
		dir := path.Dir(manifest)
		member := false
		for _, glob := range d.memberGlobs {
			pattern, excluded := strings.CutPrefix(glob, "!")
			if above, _, deep := strings.Cut(pattern, "**"); deep && !excluded && strings.HasPrefix(dir+"/", above) {
				member = true
			} else if ok, _ := path.Match(pattern, dir); ok {
				member = !excluded
			}
		}
		if member && dir != "." {
			d.Members = append(d.Members, dir)
		}
	}
}

func (d *detector) members(globs ...string) {
	for _, glob := range globs {
		if pattern, excluded := strings.CutPrefix(glob, "!"); excluded {
			d.memberGlobs = append(d.memberGlobs, "!"+path.Join(d.dir, pattern))
		} else {
			d.memberGlobs = append(d.memberGlobs, path.Join(d.dir, pattern))
		}
	}
}

func (d *detector) name(name string) {
	if d.dir == "." {
		d.Name = cmp.Or(d.Name, name)
	}
}

// toolchain keeps the version that is stated nearest the root.
func (d *detector) toolchain(tool, version string) {
	version = strings.TrimSpace(version)
	if version != "" && len(version) < 64 && d.Toolchains[tool] == "" {
		d.Toolchains[tool] = version
	}
}

func (d *detector) entry(file string) bool {
	file = path.Join(d.dir, file)
	if d.paths[file] {
		d.EntryPoints = append(d.EntryPoints, file)
	}
	return d.paths[file]
}

// commands records the root's commands, or those of top folders where the root has no manifest. A top folder's
// tests count too if they are of another kind than the root's, as a Python back end's beside a JavaScript front end.
func (d *detector) commands(build, test string) {
	prefix := ""
	if d.dir != "." {
		rooted := path.Dir(d.Manifests[0]) == "."
		covered := slices.Contains(d.testedAtRoot, d.kind) || slices.Contains(d.Test, test)
		if strings.ContainsFunc(d.dir, needsQuoting) || rooted && covered {
			return
		}
		if rooted {
			build = ""
		}
		prefix = "cd ./" + d.dir + " && "
	} else if test != "" {
		d.testedAtRoot = append(d.testedAtRoot, d.kind)
	}
	if build != "" && !slices.Contains(d.Build, prefix+build) {
		d.Build = append(d.Build, prefix+build)
	}
	if test != "" && !slices.Contains(d.Test, prefix+test) {
		d.Test = append(d.Test, prefix+test)
	}
}

// needsQuoting keeps a folder's name from becoming shell code.
func needsQuoting(r rune) bool {
	return !strings.ContainsRune("_-.", r) && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

func command(build, test string) func(*detector, []byte) error {
	return func(d *detector, _ []byte) error {
		d.commands(build, test)
		return nil
	}
}

// rakefile finds the task named test, which a TestTask makes unless it is given another name.
func (d *detector) rakefile(text []byte) error {
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n:.()'\",", r) })
		if at := slices.Index(words, "TestTask"); at >= 0 && at+1 < len(words) {
			words = words[at+2:]
			if len(words) > 0 && !slices.Contains([]string{"test", "do", "{"}, words[0]) {
				continue
			}
		} else if !strings.HasPrefix(line, "task") || len(words) < 2 || words[1] != "test" {
			continue
		}
		if d.paths[path.Join(d.dir, "Gemfile")] {
			d.commands("", "bundle exec rake test")
		} else {
			d.commands("", "rake test")
		}
	}
	return nil
}

func pin(tool string) func(*detector, []byte) error {
	return func(d *detector, text []byte) error {
		version, _, _ := strings.Cut(string(text), "\n")
		d.toolchain(tool, version)
		return nil
	}
}

// PackageName returns the name that a manifest gives its package, or "".
func PackageName(file string, text []byte) string {
	if path.Base(file) == "go.mod" {
		return modfile.ModulePath(text)
	}
	d := &detector{Stack: Stack{Toolchains: map[string]string{}}, dir: "."}
	if read := readerOf(path.Base(file)); read == nil || read(d, text) != nil {
		return ""
	}
	return d.Name
}
