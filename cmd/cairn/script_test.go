package main

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cairn/internal/base/testenv"
	"cairn/internal/command/symbol"

	"github.com/rogpeppe/go-internal/testscript"
	_ "modernc.org/sqlite"
)

// TestMain puts the real main function on PATH as "cairn", for scripts and tests alike.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cairn": main})
}

func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, isolatedEnv(env.T().(testing.TB).TempDir())...)
			// A script that runs Go must not build the standard library again.
			if cache, err := os.UserCacheDir(); err == nil {
				env.Setenv("GOCACHE", cmp.Or(os.Getenv("GOCACHE"), filepath.Join(cache, "go-build")))
			}
			// The scripts' own temporary folder is no part of the project under test.
			return os.WriteFile(filepath.Join(env.WorkDir, ".tmp", ".gitignore"), []byte("*\n"), 0o644)
		},
		// [tool:NAME] is [exec:NAME] for a program that CI must have.
		Condition: func(condition string) (bool, error) {
			_, err := exec.LookPath(strings.TrimPrefix(condition, "tool:"))
			if testenv.ToolsRequired() {
				return true, err
			}
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     exitsCommand,
			"commit":    commitCommand,
			"write":     writeCommand,
			"replace":   replaceCommand,
			"model2vec": model2vecCommand,
			"hook":      hookCommand,
			"sql":       sqlCommand,
			"callers":   callersCommand,
			// settle waits until the stamps of recent writes can be trusted.
			"settle": func(*testscript.TestScript, bool, []string) { time.Sleep(60 * time.Millisecond) },
		},
	})
}

// model2vec DIR WORDS... writes a model in which the words of each argument, between commas, mean the same.
func model2vecCommand(ts *testscript.TestScript, _ bool, args []string) {
	tokenizer, weights := testenv.Model2Vec(args[1:]...)
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o755))
	ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), "tokenizer.json"), tokenizer, 0o644))
	ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), "model.safetensors"), weights, 0o644))
}

// isolatedEnv keeps the user's own git settings and caches, and the network, out of a test.
func isolatedEnv(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "LocalAppData=" + filepath.Join(home, ".cache"),
		"XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "XDG_CACHE_HOME=" + filepath.Join(home, ".cache"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"HF_ENDPOINT=none:",
	}
}

// exits CODE PROGRAM ARG... runs a program and checks its exact exit code.
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// commit MESSAGE commits everything, making the current folder a repository first if it is in none.
func commitCommand(ts *testscript.TestScript, _ bool, args []string) {
	if ts.Exec("git", "rev-parse", "--git-dir") != nil {
		ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", strings.Join(args, " ")))
}

// replace PATH OLD NEW replaces the first OLD in a file. Both texts take \n and \t.
func replaceCommand(ts *testscript.TestScript, _ bool, args []string) {
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace
	before, after, found := strings.Cut(ts.ReadFile(args[0]), unescape(args[1]))
	if !found {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+unescape(args[2])+after), 0o644))
}

// write PATH TEXT [TIMES] writes a file. Both take Go's escapes, for bytes that an archive cannot hold.
func writeCommand(ts *testscript.TestScript, _ bool, args []string) {
	unescape := func(s string) string {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
		ts.Check(err)
		return text
	}
	file, text := ts.MkAbs(unescape(args[0])), unescape(args[1])
	if len(args) > 2 {
		times, err := strconv.Atoi(args[2])
		ts.Check(err)
		text = strings.Repeat(text, times)
	}
	ts.Check(os.MkdirAll(filepath.Dir(file), 0o755))
	ts.Check(os.WriteFile(file, []byte(text), 0o644))
}

// callers NAME 'PATH:LINE SYMBOL'... demands exactly these callers of a name, and leaves the JSON on stdout.
func callersCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("cairn", "symbol", args[0], "--json"))
	var answer struct {
		Definitions []struct{ Callers []symbol.Site }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &answer))
	var got []string
	for _, definition := range answer.Definitions {
		for _, site := range definition.Callers {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s:%d %s", site.Path, site.Line, site.Name)))
		}
	}
	if !slices.Equal(got, args[1:]) {
		ts.Fatalf("the callers are %q", got)
	}
}

// sql DATABASE STATEMENT prints the rows, with "|" between columns.
func sqlCommand(ts *testscript.TestScript, _ bool, args []string) {
	rows, err := queryRows(ts.MkAbs(args[0]), args[1])
	ts.Check(err)
	_, err = fmt.Fprint(ts.Stdout(), rows)
	ts.Check(err)
}

func queryRows(database, statement string) (string, error) {
	db, err := sql.Open("sqlite", database)
	if err != nil {
		return "", err
	}
	defer db.Close()
	rows, err := db.Query(statement)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	var out strings.Builder
	for rows.Next() {
		cells, into := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range cells {
			into[i] = &cells[i]
		}
		if err := rows.Scan(into...); err != nil {
			return "", err
		}
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = cell.String
		}
		out.WriteString(strings.Join(texts, "|") + "\n")
	}
	return out.String(), rows.Err()
}

// hook SESSION EVENT [FIELDS] gives "cairn hook" an event with more JSON fields, and demands exit code 0.
func hookCommand(ts *testscript.TestScript, _ bool, args []string) {
	fields := append([]string{fmt.Sprintf(`"session_id":%q,"hook_event_name":%q`, args[0], args[1])}, args[2:]...)
	cmd := exec.Command("cairn", "hook")
	cmd.Dir, cmd.Env = ts.MkAbs("."), append(os.Environ(), isolatedEnv(ts.Getenv("HOME"))...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("{"+strings.Join(fields, ",")+"}"), ts.Stdout(), ts.Stderr()
	ts.Check(cmd.Run())
}
