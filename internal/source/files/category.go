package files

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cairn/internal/base/secret"
)

// Category is a file's part in the project.
type Category uint8

// The categories.
const (
	Other Category = iota
	Source
	Test
	Config
	Doc
	Asset
)

func (c Category) String() string {
	return [...]string{"other", "source", "test", "config", "doc", "asset"}[c]
}

// The table of extensions. Each line is a language or a category, then what belongs to it.
const extensionTable = `
go go
python py pyi pyw
cython pyx pxd pxi
javascript js jsx mjs cjs
typescript ts tsx mts cts
vue vue
svelte svelte
astro astro
java java
kotlin kt kts
scala scala sc
groovy groovy
clojure clj cljs cljc
rust rs
c c h
cpp cc cpp cxx hpp hh hxx ipp inl tpp cu cuh
objective-c m mm
csharp cs
fsharp fs fsx
visual-basic vb
ruby rb rake
php php
swift swift
dart dart
elixir ex exs
erlang erl hrl
haskell hs
ocaml ml mli
lua lua
perl pl pm
r r
julia jl
zig zig
nim nim
fortran f f90 f95
assembly s asm
solidity sol
shell sh bash zsh fish
powershell ps1 psm1
batch bat cmd
sql sql
protobuf proto
graphql graphql gql
terraform tf
html html htm
css css scss sass less
DOC md mdx markdown rst txt adoc asciidoc org tex
CONFIG json jsonc json5 yaml yml toml ini cfg conf env properties xml lock mod sum work gradle cmake mk csproj sln props targets gemspec plist nix hcl bazel bzl
ASSET png jpg jpeg gif svg ico webp avif bmp tif tiff eps psd pdf woff woff2 ttf otf eot afm mp3 mp4 wav ogg webm mov zip gz tgz bz2 xz 7z tar jar wasm mo`

var extensions = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for line := range strings.Lines(extensionTable[1:]) {
		fields := strings.Fields(line)
		for _, ext := range fields[1:] {
			table["."+ext] = fields[0]
		}
	}
	return table
})

// Extension is a path's ending in lower case, with its dot. A name that only starts with a dot has none.
func Extension(file string) string {
	return strings.ToLower(path.Ext(strings.TrimLeft(path.Base(file), ".")))
}

// Language names the programming language of a path, or is "".
func Language(file string) string {
	if name := extensions()[Extension(file)]; name != "" && name[0] >= 'a' {
		return name
	}
	return ""
}

// Categorize gives a path its category.
func Categorize(file string) Category {
	name := path.Base(file)
	switch group := extensions()[Extension(file)]; {
	case isTestName(name) || inTestFolder(file):
		return Test
	case secret.File(file) || isConfigName(name) || group == "CONFIG":
		return Config
	case group == "DOC" || group == "" && isDocName(name):
		return Doc
	case group == "ASSET":
		return Asset
	case group != "":
		return Source
	case name[0] == '.':
		return Config
	}
	return Other
}

func isConfigName(name string) bool {
	switch name {
	case "Makefile", "GNUmakefile", "Dockerfile", "Containerfile", "Gemfile", "Rakefile", "Pipfile", "Procfile", "Jenkinsfile",
		"justfile", "BUILD", "WORKSPACE", "CMakeLists.txt", "MANIFEST.in", "meson.build", "build.gradle.kts", "settings.gradle.kts":
		return true
	}
	return strings.HasPrefix(name, "Dockerfile.") || strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt")
}

func isDocName(name string) bool {
	first, _, _ := strings.Cut(strings.ToUpper(name), ".")
	switch first {
	case "README", "LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS", "CHANGELOG", "CHANGES", "CONTRIBUTING", "INSTALL":
		return true
	}
	return false
}

func isTestName(name string) bool { return TestSubject(name) != "" }

// TestSubject is the name, less its extension, of the file that a test of this name is about, by
// each language's habit: "cart" for test_cart.py, cart_test.go and cart.spec.ts. It is "" for other files.
func TestSubject(name string) string {
	language := Language(name)
	for _, mark := range [...]string{".test.", ".spec.", "_test.", "_spec.", "-test.", "_unittest.", "_tests.", ".test-d.", ".tst.", ".cy."} {
		if subject, _, found := strings.Cut(name, mark); found && (language != "" || mark[0] == '.') && (mark != "_spec." || language != "go" && language != "python") {
			return subject
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch language {
	case "python", "ruby", "c", "cpp":
		if subject, ok := strings.CutPrefix(stem, "test_"); ok {
			return subject
		}
		if stem == "tests" || stem == "conftest" {
			return stem
		}
	case "rust":
		if stem == "tests" {
			return stem
		}
	case "java", "kotlin", "csharp", "php", "swift", "scala", "groovy":
		for _, ending := range [...]string{"Test", "Tests"} {
			if subject, ok := strings.CutSuffix(stem, ending); ok {
				return subject
			}
		}
	}
	return ""
}

// inTestFolder spares Go and Python packages named "test" or "testing" below the top, which are
// mostly libraries that the project ships.
func inTestFolder(file string) bool {
	language := Language(file)
	depth := 0
	above := ""
	for dir := range strings.SplitSeq(Dir(file), "/") {
		switch dir {
		case "tests", "Tests", "__tests__", "testdata", "e2e", "fixtures", "__fixtures__", "__testfixtures__", "testFixtures", "__mocks__", "__snapshots__", "androidTest", "commonTest":
			return true
		case "test":
			if depth == 0 || language != "python" && language != "go" {
				return true
			}
		case "testing":
			if depth == 0 && language != "go" && language != "assembly" {
				return true
			}
		case "spec":
			if language == "ruby" {
				return true
			}
		default:
			isSourceSet := above == "src" && strings.HasSuffix(dir, "Test") && (language == "kotlin" || language == "java")
			if isSourceSet || strings.HasSuffix(dir, ".Tests") || depth == 0 && (strings.HasSuffix(dir, "_tests") || strings.HasSuffix(dir, "-tests")) {
				return true
			}
		}
		depth = depth + 1
		above = dir
	}
	return false
}

// IsTestCase reports whether a file of the Test category is one that a test runner would run, and
// no helper or fixture.
func IsTestCase(file string) bool {
	slashed := "/" + file
	language := Language(file)
	if language == "" || strings.Contains(slashed, "/testdata/") || strings.Contains(slashed, "fixtures") || strings.Contains(slashed, "/__mocks__/") {
		return false
	}
	if subject := TestSubject(path.Base(file)); subject != "" {
		return subject != "conftest"
	}
	// These languages' runners take every file in a test folder.
	return slices.Contains([]string{"javascript", "typescript", "rust"}, language) && !strings.Contains(slashed, "helper") && !strings.Contains(slashed, "/support/")
}
