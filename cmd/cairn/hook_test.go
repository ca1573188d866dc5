package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cairn/internal/base/testenv"
)

// hook returns all that "cairn hook" prints for an event with more JSON fields.
func (p project) hook(session, event, fields string) string {
	cmd := p.command("cairn", "hook")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":%q,"hook_event_name":%q,%s}`, session, event, fields))
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Error(err)
	}
	return string(out)
}

func TestHookWaitsForNoSync(t *testing.T) {
	p := newProject(t, 3)
	p.cairn("sync")
	prompt := func(session string) string { return p.hook(session, "UserPromptSubmit", `"prompt":"handler_1 fails"`) }
	p.write("small.py", "x = 1\n")
	lock := p.holdIndex()
	if out := prompt("locked"); out != "" {
		t.Errorf("under another's lock: %s", out)
	}
	_ = lock.Unlock()
	if out := prompt("free"); !strings.Contains(out, "module1.py") {
		t.Errorf("after a small change: %q", out)
	}
	for i := range 100 {
		p.write(fmt.Sprintf("more/m%d.py", i), "x = 1\n")
	}
	if out := prompt("large"); out != "" {
		t.Errorf("after a large change: %s", out)
	}
}

func TestStartHookKeepsToItsSize(t *testing.T) {
	p := newProject(t, 1)
	p.write(".workspace/progress/progress-summary.md",
		"# Progress\n## Pending Tasks\n"+strings.Repeat("- "+strings.Repeat("rewrite whole folders ", 9)+"\n", 500))
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	err := json.Unmarshal([]byte(p.hook("a", "SessionStart", `"source":"startup"`)), &reply)
	if text := reply.HookSpecificOutput.AdditionalContext; err != nil || len(text) > 6000 ||
		!strings.Contains(text, "left out") {
		t.Errorf("%v: %d bytes:\n%s", err, len(text), text)
	}
}

func TestParallelHooksLoseNothingAndTellOnce(t *testing.T) {
	p := newProject(t, 8)
	p.cairn("decide", "Keep handlers flat", "--cite", "pkg0")
	replies := make([]string, 8)
	var hooks sync.WaitGroup
	for i := range replies {
		hooks.Go(func() {
			replies[i] = p.hook("a", "PostToolUse",
				fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":"pkg0/new%d.py"}`, i))
		})
	}
	hooks.Wait()
	if resume := p.cairn("resume"); strings.Count(resume, "pkg0/new") != 8 ||
		strings.Count(strings.Join(replies, ""), "Keep handlers flat") != 1 {
		t.Errorf("replies %q, and then:\n%s", replies, resume)
	}
}

// node runs a script as a module of the project.
func (p project) node(script string) string {
	testenv.Program(p.t, "node")
	p.write("package.json", `{"type":"module"}`)
	p.write("script.js", script)
	out, err := p.command("node", "script.js").CombinedOutput()
	if err != nil {
		p.t.Errorf("%v: %s", err, out)
	}
	return string(out)
}

func TestOpencodePlugin(t *testing.T) {
	p := newProject(t, 1)
	p.cairn("setup", "opencode")
	p.cairn("decide", "Keep handlers flat", "--cite", "pkg0")
	out := p.node(`import { Cairn } from "./.opencode/plugins/cairn.js";
		const plugin = await Cairn({ directory: process.cwd() }), call = { tool: "edit", sessionID: "s", callID: "c" };
		const prompt = { system: ["rules"] }, result = { output: "edited" };
		await plugin["chat.message"](call, { parts: [{ type: "text", text: "go on" }] });
		await plugin["experimental.chat.system.transform"](call, prompt);
		await plugin["tool.execute.before"](call, { args: { filePath: "pkg0/module0.py" } });
		await plugin["tool.execute.after"](call, result);
		await plugin.event({ event: { type: "session.idle", properties: call } });
		console.log(prompt.system.length, prompt.system[0], result.output);`)
	resume := p.cairn("resume")
	if !strings.HasPrefix(out, "1 rules") || strings.Count(out, "Keep handlers flat") != 2 ||
		!strings.Contains(resume, "in opencode") ||
		strings.Contains(resume, "not finished") {
		t.Errorf("the model was told:\n%s\nand then:\n%s", out, resume)
	}
}

func TestNodeExampleOfTheDocs(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "agents.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, script, _ := strings.Cut(string(page), "```js")
	script, _, _ = strings.Cut(script, "```")
	p := newProject(t, 1)
	p.write("upload.py", "def retry_failed_uploads(): pass\n")
	if out := p.node(script); !strings.HasPrefix(out, "upload.py") || !strings.Contains(out, "\nd-") ||
		!strings.Contains(out, "blocked") {
		t.Errorf("the example printed:\n%s", out)
	}
}
