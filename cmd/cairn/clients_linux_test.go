package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// realClients runs the coding clients' own checks, which need no login and start no conversation.
type realClients struct {
	project
	modules string
}

// command gives a client a scratch home, no telemetry and none of the user's variables.
func (r realClients) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*time.Minute)
	r.t.Cleanup(cancel)
	found, _ := filepath.Glob(filepath.Join(r.modules, program))
	if len(found) == 0 {
		r.t.Fatalf("%s is not in %s", program, r.modules)
	}
	cmd := exec.CommandContext(ctx, found[0], args...)
	cmd.Dir, cmd.WaitDelay = r.dir, time.Second
	cmd.Env = append(isolatedEnv(r.home), "PATH="+os.Getenv("PATH"), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"GEMINI_CLI_TRUST_WORKSPACE=true",
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"DO_NOT_TRACK=1", "COPILOT_AUTO_UPDATE=false")
	return cmd
}

func (r realClients) expect(pattern, program string, args ...string) {
	out, err := r.command(program, args...).CombinedOutput()
	if !regexp.MustCompile(pattern).Match(out) {
		r.t.Errorf("%s %v: %v: no %s in:\n%s", program, args, err, pattern, out)
	}
}

func (r realClients) userFile(name, text string) { project{t: r.t, dir: r.home}.write(name, text) }

func TestRealClients(t *testing.T) {
	modules := os.Getenv("CAIRN_REAL_CLIENTS")
	if modules == "" {
		t.Skip("needs CAIRN_REAL_CLIENTS set to a node_modules folder with the clients; see docs/agents.md")
	}
	for name, check := range map[string]func(realClients){
		"claude": checkClaude, "gemini": checkGemini, "codex": checkCodex, "opencode": checkOpencode,
		"copilot": checkCopilot, "cline": checkCline, "claude-plugin": checkPlugin,
	} {
		t.Run(name, func(t *testing.T) {
			r := realClients{newProject(t, 3), modules}
			r.cairn("setup", strings.TrimSuffix(name, "-plugin"))
			r.cairn("decide", "Keep handlers flat")
			check(r)
		})
	}
}

const claude = "@anthropic-ai/claude-code-linux-*/claude"

func checkClaude(r realClients) {
	r.userFile(".claude/settings.json", `{"enabledMcpjsonServers":["cairn"]}`)
	checkClaudeStart(r)
}

func checkClaudeStart(r realClients) {
	r.expect(`cairn: .*Connected`, claude, "mcp", "list")
	log := filepath.Join(r.home, "debug.log")
	out, err := r.command(claude, "--debug-file", log, "--init-only").CombinedOutput()
	text, _ := os.ReadFile(log)
	if !regexp.MustCompile(`provided additionalContext \(\d+ chars\)`).Match(text) ||
		!strings.Contains(string(text), "Keep handlers flat") {
		r.t.Errorf("the start hook delivered nothing: %v: %s\n%s", err, out, text)
	}
}

func checkPlugin(r realClients) {
	repository, _ := filepath.Abs(filepath.Join("..", ".."))
	r.cairn("setup", "--remove")
	r.userFile(".claude.json", fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}}}`, r.dir))
	r.expect(`Successfully added`, claude, "plugin", "marketplace", "add", repository)
	r.expect(`Successfully installed`, claude, "plugin", "install", "cairn@cairn")
	checkClaudeStart(r)
}

func checkCopilot(r realClients) {
	const copilot = "@github/copilot-linux-*/copilot"
	r.userFile(".copilot/config.json", fmt.Sprintf(`{"trustedFolders":[%q]}`, r.dir))
	r.expect(`cairn`, copilot, "mcp", "list")
	r.expect(`cairn`, copilot, "skill", "list")
	r.expect(`AGENTS.md`, copilot, "instruction", "list")
}

func checkCline(r realClients) {
	const cline = "@cline/cli-linux-*/bin/cline"
	r.expect(`cairn`, cline, "mcp", "add", "cairn", "--yes", "--", "cairn", "mcp")
	r.expect(`cairn`, cline, "config", "skills")
	r.expect(`AGENTS.md`, cline, "config", "rules")
}

func checkGemini(r realClients) {
	r.userFile(".gemini/settings.json",
		`{"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false}}`)
	r.expect(`cairn.* Connected`, ".bin/gemini", "mcp", "list")
	r.expect(`cairn`, ".bin/gemini", "skills", "list")
}

func checkOpencode(r realClients) {
	const opencode = "opencode-linux-*/bin/opencode"
	r.expect(`cairn.*connected`, opencode, "mcp", "list")
}

func checkCodex(r realClients) {
	r.userFile(".codex/config.toml",
		fmt.Sprintf(
			"check_for_update_on_startup=false\nanalytics.enabled=false\nfeatures.plugins=false\nfeatures.apps=false\n"+
				"[projects.%q]\ntrust_level=\"trusted\"\n", r.dir))
	r.expect(`"name": "cairn"`, ".bin/codex", "mcp", "list", "--json")
	server := r.command(".bin/codex", "app-server")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		r.t.Fatal(err)
	}
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`+"\n"+
		`{"method":"initialized"}`+"\n"+`{"id":2,"method":"hooks/list","params":{}}`)
	lines := bufio.NewScanner(out)
	for lines.Scan() && !strings.Contains(lines.Text(), `"id":2`) {
		r.t.Log(lines.Text())
	}
	if strings.Count(lines.Text(), "cairn hook") < 6 {
		r.t.Errorf("Codex does not list the six hooks: %s", lines.Text())
	}
	_ = in.Close()
	_ = server.Wait()
}
