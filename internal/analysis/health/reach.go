package health

import (
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/index"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/walk"
)

// reach returns some files and all that they depend on when they run. A starter runs with any file of its folder.
func reach(queue, starters []string, edges []index.Edge) map[string]bool {
	outgoing := map[string][]string{}
	for _, edge := range edges {
		if !edge.TypeOnly {
			outgoing[edge.From] = append(outgoing[edge.From], edge.To)
		}
	}
	waiting := map[string][]string{}
	for _, file := range starters {
		waiting[files.Dir(file)] = append(waiting[files.Dir(file)], file)
	}
	found := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if file := queue[0]; !found[file] {
			found[file] = true
			queue = append(append(queue, outgoing[file]...), waiting[files.Dir(file)]...)
			delete(waiting, files.Dir(file))
		}
	}
	return found
}

// testsAreOpaque reports whether most tests are scripts that run the program as a whole, and so name none of its files.
func testsAreOpaque(x *index.Index) bool {
	balance := 0
	for _, file := range x.Files() {
		switch {
		case file.Category != files.Test:
		case slices.Contains([]string{".tcl", ".exp", ".bats", ".sh", ".t", ".robot"}, path.Ext(file.Path)):
			balance++
		case graph.HasEdges(&file):
			balance--
		}
	}
	return balance > 0
}

// testedUnseen returns the files that may be tested from a language without edges, as Java is from Groovy.
func testedUnseen(x *index.Index) (paths []string) {
	jvm := []string{"java", "kotlin", "scala"}
	subjects := map[string][]string{"groovy": jvm, "clojure": jvm, "fsharp": {"csharp"}, "erlang": {"elixir"}}
	tested := map[string]bool{}
	for _, file := range x.Files() {
		if file.Category != files.Test || subjects[file.Language] == nil {
			continue
		}
		stem := strings.TrimSuffix(file.Path, path.Ext(file.Path))
		if files.IsTestCase(file.Path) || walk.EndsInAny(stem, "Spec", "Test", "Tests", "_SUITE") {
			for _, language := range subjects[file.Language] {
				tested[language] = true
			}
		}
	}
	for _, file := range x.Files() {
		if tested[file.Language] {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func isController(file string) bool {
	return strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), "ontroller")
}

// namedByTests returns the controllers that a test is named after. Such a test goes through the framework, as
// requests/users_spec.rb does to users_controller.rb, and so names nothing in the file.
func namedByTests(x *index.Index, tests []string) (named []string) {
	joined := strings.NewReplacer("_", "", "-", "", ".", "")
	key := func(file, stem string) string {
		stem = joined.Replace(strings.ToLower(stem))
		stem = strings.TrimSuffix(strings.TrimSuffix(stem, "controller"), "s")
		return lang.Family(files.Language(file)) + " " + stem
	}
	controllers := map[string][]string{}
	for _, file := range x.Files() {
		if isController(file.Path) && file.Category == files.Source {
			stem := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
			controllers[key(file.Path, stem)] = append(controllers[key(file.Path, stem)], file.Path)
		}
	}
	for i := 0; i < len(tests) && len(controllers) > 0; i++ {
		if !strings.Contains(tests[i], "/models/") {
			named = append(named, controllers[key(tests[i], files.TestSubject(path.Base(tests[i])))]...)
		}
	}
	return named
}
