package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"cairn/bench/harness"

	"github.com/spf13/cobra"
)

//go:embed oracles/bcryptprimitives.c
var randomLibrary string

func wineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "wine CAIRN.EXE",
		Short: "Run the Windows binary under Wine: the main job, the memory, a hook, the MCP server and steps",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			prefix, err := os.MkdirTemp("", "cairn-wine-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(prefix)
			w := wine{prefix: prefix, dir: filepath.Join(prefix, "drive_c", wineFolder)}
			w.program, _ = filepath.Abs(args[0])
			defer func() { _ = w.command("wineserver", "-k").Run() }() // It ends this prefix's server alone.
			if err := w.prepare(); err != nil {
				return err
			}
			return w.runChecks()
		},
	}
}

// wineFolder is the project, on drive C. It is a plain folder, since there is no git.
const wineFolder = "My Shöp"

type wine struct{ prefix, dir, program string }

func (w wine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "WINEPREFIX="+w.prefix, "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "HOME="+w.prefix)
	return cmd
}

func (w wine) prepare() error {
	if _, err := harness.Output(w.command("wineboot", "--init"), ""); err != nil {
		return err
	}
	library := filepath.Join(w.prefix, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		build := exec.Command("x86_64-w64-mingw32-gcc", "-shared", "-o", library, "-x", "c", "-")
		build.Stdin = strings.NewReader(randomLibrary)
		if _, err := harness.Output(build, ""); err != nil {
			return err
		}
	}
	return errors.Join(
		w.write("src/Cart.py",
			"from src.tax import rate\r\n\r\ndef total(prices):\r\n    return sum(prices) * rate()\r\n"),
		w.write("src/tax.py", "def rate():\r\n    return 2\r\n"),
		w.write("web/pay.ts", "export function chargeCard() {}\n"),
	)
}

func (w wine) write(name, text string) error {
	file := filepath.Join(w.dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
}

// expect runs Cairn, and wants a text in its answer.
func (w wine) expect(want, input string, args ...string) error {
	cmd := w.command("wine", append([]string{w.program}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := harness.Output(cmd, w.dir)
	if err == nil && !strings.Contains(string(out), want) {
		return fmt.Errorf("cairn %s lacks %q: %.400s", strings.Join(args, " "), want, out)
	}
	return err
}

func (w wine) runChecks() (failed error) {
	for _, check := range []struct {
		name string
		run  func() error
	}{
		{"context", w.checkContext}, {"paths and letter case", w.checkPaths}, {"eight writers", w.checkWriters},
		{"setup and a hook", w.checkHook}, {"the MCP server", w.checkServer}, {"child processes", w.checkProcesses},
	} {
		err := check.run()
		fmt.Printf("%-22s %s\n", check.name, map[bool]string{true: "ok", false: "FAILED"}[err == nil])
		failed = errors.Join(failed, err)
	}
	return failed
}

func (w wine) checkContext() error {
	return errors.Join(
		w.expect("1. src/Cart.py", "", "context", "the total of the prices"),
		w.write("web/pay.ts", "export function refundCard() {}\n"),
		w.expect("web/pay.ts:1", "", "symbol", "refundCard"),
		w.expect("src/Cart.py", "", "impact", `src\tax.py`),
		w.expect("report.html", "", "report"),
	)
}

func (w wine) checkPaths() error {
	return errors.Join(
		w.expect("def total", "", "outline", `c:\`+strings.ToLower(wineFolder)+`\src\Cart.py`),
		w.expect("def total", "", "outline", `SRC\cart.py`),
		w.expect("Cart.py", "", "symbol", `C:\`+wineFolder+`\src\Cart.py:4`),
		w.expect("decision", "", "decide", "Round last", "--cite", `src\cart.py#total`),
		w.expect("cites: src/Cart.py#total", "", "decisions"),
	)
}

func (w wine) checkWriters() error {
	var writing sync.WaitGroup
	failures := make([]error, 8)
	for i := range failures {
		writing.Go(func() {
			failures[i] = errors.Join(w.expect("", "", "progress", "--add", fmt.Sprint("task ", i)),
				w.expect("src/tax.py", "", "symbol", "rate"))
		})
	}
	writing.Wait()
	for i := range 8 {
		failures = append(failures, w.expect(fmt.Sprint("task ", i), "", "progress"))
	}
	return errors.Join(failures...)
}

func (w wine) checkHook() error {
	event := `{"session_id":"s","hook_event_name":"PreToolUse","cwd":"c:\\` + wineFolder + `","tool_name":"Edit",` +
		`"tool_input":{"file_path":"C:\\` + wineFolder + `\\src\\Cart.py"}}`
	return errors.Join(w.expect(".mcp.json", "", "setup", "claude"), w.expect("Round last", event, "hook"))
}

func (w wine) checkServer() error {
	cmd := w.command("wine", w.program, "mcp")
	cmd.Dir = w.dir
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return err
	}
	answers := bufio.NewReader(out)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",`+
		`"capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`)
	_, _ = answers.ReadString('\n') // A failure shows in the next answer.
	fmt.Fprint(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\r\n")
	fmt.Fprint(in, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"context",`+
		`"arguments":{"task":"the total of the prices"}}}`+"\r\n")
	answer, err := answers.ReadString('\n')
	if !strings.Contains(answer, "src/Cart.py") {
		err = errors.Join(err, fmt.Errorf("the server answered %.400s", answer))
	}
	return errors.Join(err, in.Close(), cmd.Wait())
}

// checkProcesses runs the Windows tests of the package that ends a step's children.
func (w wine) checkProcesses() error {
	cmd := w.command("go", "test", "-count=1", "-trimpath", "-exec", "wine", "cairn/internal/base/process")
	cmd.Env = append(cmd.Env, "GOOS=windows", "GOARCH=amd64", "HOME="+os.Getenv("HOME"))
	_, err := harness.Output(cmd, "")
	return err
}
