package project_test

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"cairn/internal/base/testenv"
	contextcmd "cairn/internal/command/context"
	"cairn/internal/command/query"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// A few paths and words, so that random edits collide: files become folders, names move between files.
var (
	randomPaths = []string{
		"a.py", "pkg/__init__.py", "pkg/b.py", "pkg/sub/c.py", "pkg", "web/x.ts", "web/y.ts", "web/x.test.ts",
		"main.go", "lib/l.go",
		"README.md", "notes.txt", "package.json", "go.mod", ".gitignore", "pkg/.gitignore",
	}
	randomWords = []string{"alpha", "beta", "Gamma", "deltaRay", "omega_point"}
)

func randomText(t *rapid.T, path string) string {
	word := func() string { return rapid.SampledFrom(randomWords).Draw(t, "word") }
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "choice") }
	switch filepath.Ext(path) {
	case ".py":
		return fmt.Sprintf("from %s import %s\ndef %s():\n    return %s()\n", pick("pkg", "pkg.b", "a", ".sub.c"),
			word(), word(), word())
	case ".ts":
		return fmt.Sprintf("import { %s } from %q\nexport function %s() { %s() }\n", word(), pick("./x", "./y"), word(),
			word())
	case ".go":
		return fmt.Sprintf("package p\nimport lib \"m/lib\"\nfunc %s() { lib.%s() }\n", word(), word())
	case ".json":
		return fmt.Sprintf(`{"name": %q, "dependencies": {%q: "1"}}`, word(), pick("react", "vue"))
	case ".mod":
		return "module " + pick("m", "n") + "\n"
	case ".gitignore":
		return pick("", "*.ts\n", "sub/\n", "b.py\n")
	}
	return "# " + word() + "\n" + word() + "\n"
}

// randomTree edits a git repository at random.
type randomTree struct {
	dir     string
	commits []string
}

func (r *randomTree) git(t *rapid.T, args ...string) string {
	cmd := exec.Command("git",
		append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// clear picks a path and makes room for a file there.
func (r *randomTree) clear(t *rapid.T) (path, file string) {
	path = rapid.SampledFrom(randomPaths).Draw(t, "path")
	file = filepath.Join(r.dir, path)
	if info, err := os.Stat(filepath.Join(r.dir, "pkg")); err == nil && info.IsDir() == (path == "pkg") &&
		strings.HasPrefix(path, "pkg") {
		_ = os.RemoveAll(filepath.Join(r.dir, "pkg"))
	}
	_ = os.MkdirAll(filepath.Dir(file), 0o755)
	return path, file
}

func (r *randomTree) change(t *rapid.T) {
	some := func() string { return filepath.Join(r.dir, rapid.SampledFrom(randomPaths).Draw(t, "path")) }
	switch rapid.SampledFrom([]string{
		"write", "write", "write", "write", "rename", "delete", "commit", "checkout",
	}).Draw(t, "change") {
	case "write":
		path, file := r.clear(t)
		_ = os.WriteFile(file, []byte(randomText(t, path)), 0o644)
	case "rename":
		_, file := r.clear(t)
		_ = os.Rename(some(), file)
	case "delete":
		_ = os.RemoveAll(some())
	case "commit":
		r.git(t, "add", "-A")
		r.git(t, "commit", "-q", "--allow-empty", "-m", "change "+rapid.SampledFrom(randomWords).Draw(t, "subject"))
		r.commits = append(r.commits, r.git(t, "rev-parse", "HEAD"))
	case "checkout":
		if len(r.commits) > 0 {
			r.git(t, "checkout", "-q", "--force", "--detach", rapid.SampledFrom(r.commits).Draw(t, "commit"))
		}
	}
}

// rebuildQueries read all that the public tables hold, but for ids and times.
var rebuildQueries = []string{
	"SELECT json_array(path, file_type, extension, size_bytes, mtime, hash, status, category) FROM file_tree " +
		"ORDER BY 1",
	"SELECT json_array(file_path, symbol, kind, signature, is_export, line_start, line_end) FROM code_summary " +
		"ORDER BY 1",
	"SELECT json_array(key, value) FROM project_meta WHERE key NOT LIKE 'last_%' ORDER BY 1",
	"SELECT json_array(source_path, target_path, import_type, symbols, is_type_only) FROM dependencies ORDER BY 1",
}

// describeIndex syncs the index at a path, and returns its tables and its answers as text.
func describeIndex(t *rapid.T, dir, indexPath string) string {
	p, err := project.Open(project.Options{Root: dir, Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	p.Config.Paths.Index = indexPath
	var out strings.Builder
	note := func(answer render.Result, err error) {
		if err != nil {
			t.Fatal(err)
		}
		line, _ := render.JSON(answer)
		out.Write(line)
	}
	note((&contextcmd.Request{Task: strings.Join(randomWords, " ")}).Run(t.Context(), p))
	note((&contextcmd.Request{Mode: contextcmd.FullScan}).Run(t.Context(), p))
	for _, word := range randomWords {
		note((&query.Request{Keyword: word}).Run(t.Context(), p))
	}
	db, err := sql.Open("sqlite", filepath.Join(dir, indexPath))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, query := range rebuildQueries {
		var rows sql.NullString
		if err := db.QueryRow("WITH r(line) AS (" + query + ") SELECT group_concat(line, char(10)) FROM r").Scan(
			&rows); err != nil {
			t.Fatal(err)
		}
		out.WriteString(rows.String + "\n")
	}
	return out.String()
}

func TestIncrementalIndexEqualsOneBuiltFromScratch(t *testing.T) {
	testenv.Property("checks=12")
	rapid.Check(t, func(rt *rapid.T) {
		tree := &randomTree{dir: t.TempDir()}
		tree.git(rt, "init", "-q")
		for round := range 6 {
			for range rapid.IntRange(1, 6).Draw(rt, "changes") {
				tree.change(rt)
			}
			if rapid.Bool().Draw(rt, "settle") {
				time.Sleep(50 * time.Millisecond) // Stamps are then trusted, which is the quick path.
			}
			kept := describeIndex(rt, tree.dir, ".cache/context.db")
			if scratch := describeIndex(rt, tree.dir, fmt.Sprintf(".cache/context.db.%d.db", round)); kept != scratch {
				rt.Fatalf("incremental:\n%s\nfrom scratch:\n%s", kept, scratch)
			}
		}
	})
}
