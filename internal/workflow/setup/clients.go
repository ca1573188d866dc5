package setup

import (
	_ "embed" // For the texts that setup writes.
	"os/exec"
	"path"
	"slices"
	"strings"

	"cairn/internal/base/safefile"
	"cairn/internal/project"
)

var (
	//go:embed text/instructions.md
	instructionsText string
	//go:embed text/skill.md
	skillText string
	//go:embed text/bmad.md
	bmadText string
	//go:embed text/opencode.js
	pluginText string
)

const (
	stdioServer = `{"type":"stdio","command":"cairn","args":["mcp"]}`
	plainServer = `{"command":"cairn","args":["mcp"]}`
	// editorServer names the root, since an editor may start servers in any folder.
	editorServer = `{"type":"stdio","command":"cairn","args":["mcp","--root","${workspaceFolder}"]}`
	// hookTimeout is in seconds, and longer than the hook's own deadline.
	hookTimeout = 10
	agentsFile  = "AGENTS.md"
)

// client is one coding client, or the BMAD method.
type client struct {
	name string
	// signs are files and folders that show it in a project, and programs those that show it on the machine.
	signs, programs string
	parts           func(*plan) []part
	// approve is what its user must still do.
	approve string
}

func clients() []client {
	return []client{
		{"claude", ".claude CLAUDE.md CLAUDE.local.md", "claude", claudeParts,
			`Claude Code: start it in the project's root, and approve the server "cairn" when it asks`},
		{
			"codex", ".codex", "codex", codexParts,
			"Codex: trust the project when it asks, then trust Cairn's hooks under /hooks",
		},
		{
			"cursor", ".cursor .cursorrules", "cursor cursor-agent", cursorParts,
			`Cursor: switch on the server "cairn" in its MCP settings`,
		},
		{
			"gemini", ".gemini GEMINI.md", "gemini", geminiParts,
			"Gemini CLI: start it in the project's root, and trust the folder when it asks",
		},
		{"vscode", ".vscode/mcp.json .github/copilot-instructions.md .github/instructions .github/hooks", "code",
			vscodeParts,
			`VS Code: trust the workspace, and start the server "cairn" from .vscode/mcp.json`},
		{"windsurf", ".windsurf .windsurfrules .devin", "windsurf devin", windsurfParts,
			"Windsurf: Cascade reads servers only from ~/.codeium/windsurf/mcp_config.json; " +
				"under mcpServers there, add \"cairn\": " + plainServer},
		{"opencode", ".opencode opencode.json opencode.jsonc", "opencode", opencodeParts, ""},
		{"bmad", project.BMADConfig, "", bmadParts, "BMAD: after reinstalling it, run cairn setup bmad again"},
	}
}

// Names lists the clients that setup knows.
func Names() (names []string) {
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

func (c client) detected(p *plan) bool {
	return slices.ContainsFunc(strings.Fields(c.signs), p.exists) ||
		slices.ContainsFunc(strings.Fields(c.programs), func(program string) bool {
			_, err := exec.LookPath(program)
			return err == nil
		})
}

func (p *plan) withMemory(text string) string {
	return strings.ReplaceAll(text, "MEMORY/", p.project.Config.Paths.Memory+"/")
}

func (p *plan) instructions(file string) part {
	return inMarkdown.part(file, p.withMemory(instructionsText))
}

func skill(folder string) part { return wholePart(folder+"/skills/cairn/SKILL.md", skillText) }

// either picks between two files that a client reads alike: the other one only if it is there, and
// the usual one was not set up before it came.
func (p *plan) either(other, usual string) string {
	if p.exists(other) && !strings.Contains(p.text(usual), "cairn") {
		return other
	}
	return usual
}

// text is a file as it stands, or "" if it cannot be read.
func (p *plan) text(name string) string {
	if f, err := p.open(name); err == nil {
		return f.before
	}
	return ""
}

// usersText is what a Markdown file holds beside Cairn's block.
func (p *plan) usersText(name string) string {
	text, _ := inMarkdown.take(p.text(name))
	return strings.TrimSpace(text)
}

// claudeInstructions minds that Claude Code stops reading AGENTS.md once there is a file of its own.
func claudeInstructions(p *plan) []part {
	const importLine = "@" + agentsFile
	file := p.either(".claude/CLAUDE.md", "CLAUDE.md")
	own := p.usersText(file)
	shared := p.usersText(agentsFile)
	switch {
	case p.local && own == "" && shared != "":
		return []part{inMarkdown.part("CLAUDE.local.md", importLine+"\n\n"+p.withMemory(instructionsText))}
	case p.local:
		return []part{p.instructions("CLAUDE.local.md")}
	case slices.Contains(strings.Fields(own), importLine):
		return []part{p.instructions(agentsFile)}
	case own == "" && shared != "" && file == "CLAUDE.md", slices.Contains(strings.Fields(p.text(file)), importLine):
		return []part{p.instructions(agentsFile), inMarkdown.part(file, importLine+"\n")}
	}
	return []part{p.instructions(file)}
}

func claudeParts(p *plan) []part {
	const edits = "Edit|Write|MultiEdit|NotebookEdit"
	hooks := hookFile{file: ".claude/settings.json", handler: handler{Type: "command", Timeout: hookTimeout},
		nested: true,
		events: "SessionStart UserPromptSubmit PreToolUse=" + edits + " PostToolUse=" + edits +
			"|Bash|TodoWrite|TaskCreate|TaskUpdate PostToolUseFailure=Bash Stop"}
	if p.local {
		hooks.file = ".claude/settings.local.json"
	}
	return append(claudeInstructions(p), serverPart(".mcp.json", "mcpServers", stdioServer), hooks.part(),
		skill(".claude"))
}

func codexParts(p *plan) []part {
	hooks := hookFile{file: ".codex/hooks.json", handler: handler{Type: "command", Timeout: hookTimeout}, nested: true,
		events: "SessionStart UserPromptSubmit PreToolUse=Edit|Write PostToolUse=Edit|Write|Bash|update_plan Stop"}
	rules := p.instructions(agentsFile)
	if override := "AGENTS.override.md"; p.exists(override) { // Codex reads it instead.
		rules.file = override
	}
	return []part{codexServerPart(), hooks.part(), rules, skill(".agents")}
}

func cursorParts(p *plan) []part {
	hooks := hookFile{file: ".cursor/hooks.json", handler: handler{Timeout: hookTimeout}, versioned: true,
		events: "sessionStart postToolUse afterFileEdit preCompact stop"}
	rules := p.instructions(agentsFile)
	if p.local {
		rules = p.ruleFile(".cursor/rules/cairn.mdc", "alwaysApply: true")
	}
	return []part{serverPart(".cursor/mcp.json", "mcpServers", editorServer), hooks.part(), rules, skill(".agents")}
}

// ruleFile holds the instructions apart from the shared file, for a client that reads a folder of rules.
func (p *plan) ruleFile(file, frontMatter string) part {
	return wholePart(file, "---\n"+frontMatter+"\n---\n<!-- "+ownMark+". -->\n"+p.withMemory(instructionsText))
}

func geminiParts(p *plan) []part {
	hooks := hookFile{file: ".gemini/settings.json", handler: handler{Type: "command", Timeout: hookTimeout * 1000},
		nested: true,
		events: "SessionStart BeforeAgent AfterTool=write_file|replace|run_shell_command|write_todos " +
			"PreCompress=manual AfterAgent"}
	return []part{
		serverPart(hooks.file, "mcpServers", plainServer), hooks.part(), p.instructions("GEMINI.md"), skill(".agents"),
	}
}

func vscodeParts(p *plan) []part {
	hooks := hookFile{file: ".github/hooks/cairn.json", handler: handler{Type: "command", Timeout: hookTimeout},
		events: "SessionStart PreToolUse PostToolUse PreCompact Stop"}
	rules := p.instructions(agentsFile)
	if p.local {
		rules = p.ruleFile(".github/instructions/cairn.instructions.md", `applyTo: "**"`)
	}
	return []part{serverPart(".vscode/mcp.json", "servers", editorServer), hooks.part(), rules, skill(".agents")}
}

func windsurfParts(p *plan) []part {
	hooks := hookFile{
		file:   p.either(".devin/hooks.json", ".windsurf/hooks.json"),
		events: "pre_user_prompt post_write_code post_run_command post_cascade_response",
	}
	rules := p.instructions(agentsFile)
	if p.local {
		rules = p.ruleFile(".windsurf/rules/cairn.md", "trigger: always_on")
	}
	return []part{
		serverPart(".devin/mcp_config.json", "mcpServers", plainServer), hooks.part(), rules, skill(".windsurf"),
	}
}

func opencodeParts(p *plan) []part {
	plugin := wholePart(".opencode/plugins/cairn.js", pluginText)
	plugin.hooks = true
	server := serverPart(p.either("opencode.jsonc", "opencode.json"), "mcp",
		`{"type":"local","command":["cairn","mcp"]}`)
	return []part{server, plugin, p.instructions(agentsFile), skill(".agents")}
}

// bmadParts appends to the agents' files and never parses them: their YAML is not always valid.
func bmadParts(p *plan) []part {
	core := path.Dir(project.BMADConfig)
	text := p.withMemory(bmadText)
	guide := wholePart(core+"/data/cairn.md", "<!-- "+ownMark+". -->\n"+text)
	guide.hooks = true
	parts := []part{guide, alwaysLoadedPart(project.BMADConfig, guide.file)}
	for _, folder := range []string{"agents", "tasks"} {
		files, _ := safefile.At(p.project.Root).List(core + "/" + folder)
		for _, file := range files {
			name := file.Name()
			if strings.HasSuffix(name, ".md") && (folder == "agents" || strings.HasPrefix(name, "reality-audit") ||
				strings.HasPrefix(name, "workspace-handoff")) {
				parts = append(parts, inMarkdown.part(path.Join(core, folder, name), text))
			}
		}
	}
	return parts
}
