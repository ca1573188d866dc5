package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func detect(texts map[string]string) Stack {
	var files []File
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		file := File{Path: path}
		if strings.HasSuffix(path, ".c") {
			file.Language = "c"
		}
		files = append(files, file)
	}
	return Detect("folder", files, func(path string) []byte { return []byte(texts[path]) })
}

func TestDetect(t *testing.T) {
	for want, texts := range map[string]map[string]string{
		"shop [Next.js React] [apps/web] map[node:20 pnpm:9.1.0] [apps/web/cli.js] [pnpm run build] [pnpm run test] " +
			"[]": {
			"package.json": `{"name":"shop","packageManager":"pnpm@9.1.0+sha","engines":{"node":"20"},` +
				`"scripts":{"build":"x","test":"y"}}`,
			"pnpm-workspace.yaml":   "packages:\n- apps/*\n- '!apps/old'",
			"apps/web/package.json": `{"bin":{"w":"./cli.js"},"dependencies":{"next":"1","react":"1"}}`,
			"apps/web/cli.js":       "", "apps/old/package.json": "{}",
		},
		"tool [Cobra] [sub] map[go:1.24] [cmd/tool/main.go] [make build go build ./...] [go test ./...] []": {
			"go.mod": "module a.b/tool/v2\ngo 1.24\nrequire github.com/spf13/cobra v1.0.0", "sub/go.mod": "module x",
			"cmd/tool/main.go": "", "Makefile": "X := 1\nbuild: a\n\ttest: b",
		},
		"lib [Django pytest] [] map[python:>=3.10] [src/lib/cli.py] [python -m build] [pytest] []": {
			"pyproject.toml": "[build-system]\nrequires=[]\n[project]\nname='lib'\nrequires-python='>=3.10'\n" +
				"dependencies=['Django>=4']\nscripts={a='lib.cli:main'}\n" +
				"[dependency-groups]\ndev=['pytest']\n[tool.pytest.ini_options]\nx=1", "src/lib/cli.py": "",
		},
		"folder [Tokio] [crates/a] map[rust:1.70] [crates/a/src/lib.rs] [cargo build --workspace] [cargo test " +
			"--workspace] []": {
			"Cargo.toml": "[workspace]\nmembers=['crates/*']\npackage.rust-version='1.70'", "crates/a/src/lib.rs": "",
			"crates/a/Cargo.toml": "[package]\nname='a'\nrust-version.workspace=true\n[dependencies]\ntokio='1'",
		},
		"folder [pytest] [] map[] [] [] [bun run test cd ./backend && uv run pytest] []": {
			"package.json": `{"scripts":{"test":"x"}}`, "bun.lock": "", "web/package.json": `{"scripts":{"test":"x"}}`,
			"uv.lock": "", "backend/pyproject.toml": "[dependency-groups]\ndev=['pytest<8']",
		},
		"folder [] [] map[] [] [make] [make test] []": {
			"Makefile": "default: lib\ntest:\n", "Package.swift": "", "lib/a.c": "",
		},
		"app [Spring Boot] [core] map[java:17] [] [./mvnw package] [./mvnw test] []": {
			"mvnw": "", "core/pom.xml": "<project/>",
			"pom.xml": `<?xml version="1.0" ` +
				`encoding="ISO-8859-1"?><project><parent><groupId>org.springframework.boot</groupId></parent>` +
				`<artifactId>app</artifactId>` +
				"<modules><module>core</module></modules>" +
				"<properties><java.version>17</java.version></properties></project>",
		},
		"folder [] [] map[python:>=3.9] [] [dotnet build] [bundle exec rspec dotnet test vendor/bin/phpunit] []": {
			"A.sln": "", "src/A/A.csproj": "<Project/>", ".rspec": "", "phpunit.xml.dist": "",
			"setup.py": `python_requires=">=3.9",  # the oldest`,
		},
		"folder [] [api] map[] [] [cd ./api && go build ./...] [cd ./api && go test ./...] [web/package.json]": {
			"api/go.mod": "module x", "web/package.json": "{", "a;b/Package.swift": "",
		},
	} {
		s := detect(texts)
		if got := strings.TrimSpace(fmt.Sprintln(s.Name, s.Frameworks, s.Members, s.Toolchains, s.EntryPoints, s.Build,
			s.Test, s.Unreadable)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzDetect(f *testing.F) {
	f.Add("include ':a'\nbuild: x\ngem 'rails'\n'")
	f.Fuzz(func(t *testing.T, text string) {
		texts := map[string]string{}
		for _, name := range strings.Fields("settings.gradle build.gradle Makefile setup.py package.json " +
			"pyproject.toml Cargo.toml pom.xml go.mod go.work pnpm-workspace.yaml") {
			texts[name] = text
		}
		if s := detect(texts); s.Name == "" || len(s.Manifests) != len(texts) {
			t.Errorf("%+v", s)
		}
	})
}
