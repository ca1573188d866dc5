package resolve

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
)

// memoryFiles is a project as a map from path to text.
type memoryFiles map[string]string

func (m memoryFiles) Has(file string) bool { _, ok := m[file]; return ok }

func (m memoryFiles) HasFolder(folder string) bool {
	return folder == "." ||
		slices.ContainsFunc(
			slices.Collect(m.Paths()),
			func(file string) bool { return strings.HasPrefix(file, folder+"/") },
		)
}

func (m memoryFiles) Paths() iter.Seq[string] { return slices.Values(slices.Sorted(maps.Keys(m))) }

func (m memoryFiles) Text(file string) []byte { return []byte(m[file]) }

func TestScriptLayouts(t *testing.T) {
	const ownCondition = `{"compilerOptions": {"customConditions": ["source"]}}`
	for name, c := range map[string]struct {
		files           memoryFiles
		specifier, want string
	}{
		"baseUrl": {memoryFiles{"tsconfig.json": `{"compilerOptions": {"baseUrl": "src"}}`}, "lib/x", "src/lib/x.ts"},
		"the longest pattern": {
			memoryFiles{"tsconfig.json": `{"compilerOptions": {"paths": {"~/*": ["a/*"], "~/b/*": ["none/*", "b/*"]}}}`,
				"a/b/x.ts": ""},
			"~/b/x", "b/x.ts",
		},
		"references": {memoryFiles{
			"tsconfig.json":     `{"references": [{"path": "./tsconfig.app.json"}]}`,
			"tsconfig.app.json": `{"include": ["src/**/*"], "compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`,
		}, "@/x", "src/x.tsx"},
		"configDir, in a base from the workspace": {memoryFiles{
			"pnpm-workspace.yaml": "packages:\n  - 'tools/**'\n", "package.json": "{}",
			"tsconfig.json":               `{"extends": ["@a/config/base.json"]}`,
			"tools/x/config/package.json": `{"name": "@a/config"}`,
			"tools/x/config/base.json":    `{"compilerOptions": {"paths": {"@/*": ["${configDir}/src/*"]}}}`,
		}, "@/x", "src/x.ts"},
		"a path into dist, which is not built": {memoryFiles{"package.json": "{}",
			"tsconfig.json": `{"compilerOptions": {"outDir": ".cache"}}`}, "../dist/core/x.js", "src/core/x.ts"},
		"a path into outDir": {memoryFiles{"tsconfig.json": `{"compilerOptions": {"outDir": ` +
			`"made", "rootDir": "code"}}`}, "../made/x.js", "code/x.ts"},
		"a missing path elsewhere": {memoryFiles{"package.json": "{}", "src/x.ts": ""}, "../lib/x.js", ""},
		"a config that extends itself": {memoryFiles{"tsconfig.json": `{"extends": "./tsconfig"}`}, "./x",
			"src/x.ts"},
		"rootDirs": {memoryFiles{"tsconfig.json": `{"compilerOptions": {"rootDirs": ` +
			`["src", "gen"]}}`}, "./x", "gen/x.ts"},
		"moduleSuffixes": {memoryFiles{"tsconfig.json": `{"compilerOptions": ` +
			`{"moduleSuffixes": [".ios", ""]}}`, "src/x.ts": ""}, "./x", "src/x.ios.ts"},
		"a file dependency, by its outDir": {memoryFiles{
			"package.json": `{"dependencies": {"x": "file:x"}}`, "x/package.json": `{"main": "target/main.js"}`,
			"x/tsconfig.json": `{"compilerOptions": {"outDir": "target", "rootDir": "code"}}`,
		}, "x", "x/code/main.ts"},
		"a package left out of the workspace": {memoryFiles{
			"package.json": `{"workspaces": {"packages": ["p/*", "!p/x"]}}`, "p/x/package.json": `{"name": "x"}`,
			"p/x/index.js": "",
		}, "x", ""},
		"a member of another major version": {memoryFiles{
			"package.json":   `{"workspaces": ["x"], "dependencies": {"x": "^4.1.0"}}`,
			"x/package.json": `{"name": "x", "version": "1.0.0"}`, "x/index.js": "",
		}, "x", ""},
		"a member in the range": {memoryFiles{
			"package.json":   `{"workspaces": ["x"], "dependencies": {"x": "^4.1.0"}}`,
			"x/package.json": `{"name": "x", "version": "4.2.0"}`,
		}, "x", "x/index.js"},
		"a member under an alias": {memoryFiles{
			"package.json":   `{"workspaces": ["x"], "dependencies": {"y": "workspace:@a/x@*"}}`,
			"x/package.json": `{"name": "@a/x"}`,
		}, "y", "x/index.js"},
		"the config's own condition first": {memoryFiles{
			"tsconfig.json": ownCondition, "package.json": `{"name": "x", "exports": {"import": "./a.js", "source": ` +
				`"./b.ts"}}`, "a.js": "",
		}, "x", "b.ts"},
		"exports that lack the config's condition": {memoryFiles{
			"tsconfig.json": ownCondition, "package.json": `{"name": "x", "exports": {"import": "./a.js"}}`,
		}, "x", "a.js"},
		"a path that is not exported, with a condition": {memoryFiles{
			"tsconfig.json": ownCondition, "package.json": `{"name": "x", "exports": {".": "./a.js"}}`,
		}, "x/y", ""},
		"a declaration before its JavaScript": {memoryFiles{"src/x.js": ""}, "./x", "src/x.d.ts"},
		"JavaScript that is named in full":    {memoryFiles{"src/x.d.ts": ""}, "./x.js", "src/x.js"},
		"out of the root":                     {memoryFiles{"x.ts": ""}, "../../x", ""},
	} {
		if c.want != "" {
			c.files[c.want] = ""
		}
		if got := New(c.files).Script("src/main.ts", c.specifier); got.File != c.want {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}

func TestPytestPath(t *testing.T) {
	for _, stated := range []string{`"app/code"`, `["none", "app/code"]`} {
		files := memoryFiles{
			"pyproject.toml":   "[tool.pytest.ini_options]\npythonpath = " + stated,
			"app/code/cart.py": "",
		}
		if got := New(files).Python("tests/test_cart.py", "cart"); got.File != "app/code/cart.py" {
			t.Errorf("%s: got %+v", stated, got)
		}
	}
}

func TestNamespacePackageWithAModuleOfItsName(t *testing.T) {
	r := New(
		memoryFiles{
			"src/shop/shop.py":          "",
			"src/shop/cart/__init__.py": "",
			"src/shop/cart/items.py":    "",
			"src/shop/till.py":          "",
		},
	)
	for module, want := range map[string]Result{
		"shop.cart.items": {File: "src/shop/cart/items.py"},
		"shop.shop":       {File: "src/shop/shop.py"},
		"shop.plugin.x":   {}, // another distribution's part of the namespace
	} {
		if got := r.Python("src/shop/till.py", module); got != want {
			t.Errorf("%s: got %+v, want %+v", module, got, want)
		}
	}
}

// Whatever a manifest holds, resolving ends, and leads only to the project's files.
func FuzzManifests(f *testing.F) {
	f.Add(
		`{"name": "x", "workspaces": ["**"], "exports": {"./*": ["./*"]}, "extends": "x", "compilerOptions": `+
			`{"paths": {"*": ["/*"]}}}`,
		"x/y",
	)
	f.Add("[package]\nname = \"x\"\n[lib]\npath = \"../..\"\n[dependencies]\nx = { path = \"/\" }", "x")
	f.Add(
		`{"name": "x", "imports": {"#a": {"s": null}}, "compilerOptions": {"customConditions": ["s"], "rootDirs": `+
			`["a"], "outDir": "a", "moduleSuffixes": [""], "baseUrl": "a"}, "references": [{"path": "a"}]}`,
		"#a",
	)
	f.Add("module x\nreplace x => /\n", "x/..")
	f.Fuzz(func(t *testing.T, manifest, name string) {
		files := memoryFiles{"a/b.ts": "", "a/b.rs": ""}
		for _, file := range []string{
			"package.json", "a/package.json", "tsconfig.json", "pnpm-workspace.yaml", "Cargo.toml", "go.mod", "go.work",
			"pyproject.toml",
		} {
			files[file] = manifest
		}
		r := New(files)
		for _, file := range []string{
			r.Script("a/b.ts", name).File, r.Go("a/b.go", name).File, r.Python("a/b.py", name).File,
			r.RustCrate("a/b.rs", name),
			r.RustModule("a/b.rs", name, false).File, r.Include("a/b.c", name, false).File,
			r.Ruby("a/b.rb", name, true).File,
		} {
			if file != "" && !files.Has(file) {
				t.Errorf("%q led to %q", name, file)
			}
		}
	})
}
