package resolve

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// Configures reports whether a script is a bundler's or framework's settings, which imports depend on.
func Configures(file string) bool { return strings.Contains(path.Base(file), ".config.") }

// ListingKey is the key of the list of files right inside a folder.
func ListingKey(folder string) Key { return NameKey("listing", folder) }

func configFiles(tools ...string) (names []string) {
	for _, tool := range tools {
		for _, extension := range [...]string{"ts", "js", "mts", "mjs", "cjs"} {
			names = append(names, tool+".config."+extension)
		}
	}
	return names
}

const (
	quoted = `["']([^"'\n]+)["']`
	// aliasTarget is a string, or a call such as path.resolve(__dirname, "src", "net").
	aliasTarget = `(["'][^"'\n]+["']|[\w.]+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))`
)

var aliasPatterns = sync.OnceValue(func() [3]*regexp.Regexp {
	return [3]*regexp.Regexp{
		regexp.MustCompile(`(?s)\balias["']?\s*[:=]\s*(?:\{([^{}]*)|\[([^\[\]]*))`),
		regexp.MustCompile(`(?:find\s*:\s*` + quoted + `\s*,\s*replacement|` + quoted + `|([\w$]+))\s*:\s*` +
			aliasTarget),
		regexp.MustCompile(quoted),
	}
})

// aliases reads the aliases that the bundlers' settings in a folder give as plain data, in the form of tsconfig's
// paths.
func (r *Resolver) aliases(folder string) []jsonMember {
	return remember(r, question{"aliases", folder, ""}, func() (entries []jsonMember) {
		add := func(name, target string) {
			name = strings.TrimRight(name, "/*")
			target = path.Join(folder, strings.TrimSuffix(target, "/*"))
			entries = append(entries, jsonMember{strings.TrimSuffix(name, "$"), jsonValue{text: target}},
				jsonMember{name + "/*", jsonValue{text: target + "/*"}})
		}
		patterns := aliasPatterns
		for _, name := range configFiles("vite", "vitest", "webpack", "vue", "svelte", "nuxt", "rollup", "babel") {
			text := string(r.text(path.Join(folder, name)))
			if !strings.Contains(text, "alias") {
				continue
			}
			for _, block := range patterns()[0].FindAllStringSubmatch(text, -1) {
				for _, entry := range patterns()[1].FindAllStringSubmatch(block[1]+block[2], -1) {
					var parts []string
					for _, part := range patterns()[2].FindAllStringSubmatch(entry[4], -1) {
						parts = append(parts, part[1])
					}
					if parts != nil {
						add(entry[1]+entry[2]+entry[3], path.Join(parts...))
					}
				}
			}
		}
		if source := r.nuxtSource(folder); source != "" {
			below, _ := cutFolder(source+"/", folder)
			add("~", below)
			add("@", below)
			add("~~", ".")
			add("@@", ".")
		}
		return entries
	})
}

// bundled resolves a specifier through the aliases of the package around the importer.
func (s scriptSearch) bundled(specifier string) string {
	alias, filling, ok := bestPattern(s.aliases(path.Dir(s.nearest(s.folder, "package.json"))), specifier)
	if !ok {
		return ""
	}
	return s.module(path.Clean(strings.Replace(alias.value.text, "*", filling, 1)))
}

// nuxtSource returns the folder that holds the pages of the Nuxt project in a folder, or "" if there is none.
func (r *Resolver) nuxtSource(folder string) string {
	for _, name := range configFiles("nuxt") {
		if !r.has(path.Join(folder, name)) {
			continue
		}
		if app := path.Join(folder, "app"); r.hasFolder(path.Join(app, "pages")) || r.has(path.Join(app, "app.vue")) {
			return app
		}
		return folder
	}
	return ""
}

// AutoImported returns the files whose exports a Nuxt project's file can use without importing them.
func (r *Resolver) AutoImported(from string) []string {
	return remember(r, question{"auto-imports", path.Dir(from), ""}, func() (files []string) {
		root := path.Dir(r.nearest(path.Dir(from), "package.json"))
		source := r.nuxtSource(root)
		if source == "" {
			return nil
		}
		folders := []string{path.Join(source, "composables"), path.Join(source, "utils"),
			path.Join(source, "components")}
		if _, onServer := cutFolder(from, path.Join(root, "server")); onServer {
			folders = []string{path.Join(root, "server", "utils")}
		}
		for _, folder := range folders {
			files = append(files, r.listing(folder)...)
		}
		return files
	})
}

func (r *Resolver) listing(folder string) []string {
	return remember(r, question{"listing", folder, ""}, func() (files []string) {
		r.Watch(ListingKey(folder))
		for file := range r.files.Paths() {
			if strings.HasPrefix(file, folder) && path.Dir(file) == folder {
				files = append(files, file)
			}
		}
		return files
	})
}
