package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func (d *detector) pyproject(text []byte) error {
	var manifest struct {
		BuildSystem map[string]any `toml:"build-system"`
		Groups      map[string]any `toml:"dependency-groups"`
		Project     struct {
			Name         string
			Python       string `toml:"requires-python"`
			Dependencies any
			Optional     any `toml:"optional-dependencies"`
			Scripts      any
		}
		Tool struct {
			Pytest map[string]any
			Poetry struct {
				Name         string
				Dependencies map[string]any
				Scripts      any
				Group        map[string]struct{ Dependencies map[string]any }
			}
			UV struct{ Workspace struct{ Members []string } }
		}
	}
	if err := toml.Unmarshal(text, &manifest); err != nil {
		return err
	}
	project := manifest.Project
	poetry := manifest.Tool.Poetry
	d.name(cmp.Or(project.Name, poetry.Name))
	python, _ := poetry.Dependencies["python"].(string)
	d.toolchain("python", cmp.Or(project.Python, python))
	d.members(manifest.Tool.UV.Workspace.Members...)
	known := len(d.Dependencies)
	usesKeys(d, poetry.Dependencies)
	for _, group := range poetry.Group {
		usesKeys(d, group.Dependencies)
	}
	for _, requirement := range texts([]any{project.Dependencies, project.Optional, manifest.Groups}) {
		d.uses(requirement)
	}
	for _, script := range texts([]any{project.Scripts, poetry.Scripts}) {
		module, _, _ := strings.Cut(script, ":")
		module = strings.ReplaceAll(module, ".", "/")
		for _, file := range []string{module + ".py", module + "/__init__.py"} {
			_ = d.entry(file) || d.entry("src/"+file)
		}
	}
	if manifest.BuildSystem != nil {
		d.commands("python -m build", "")
	}
	if manifest.Tool.Pytest != nil || slices.Contains(d.Dependencies[known:], "pytest") {
		d.pytest()
	}
	return nil
}

// pytest runs the tests in the project's own environment, where a lock file shows the tool that keeps it.
func (d *detector) pytest() {
	for _, tool := range []string{"uv", "poetry", "pdm"} {
		if d.paths[tool+".lock"] || d.paths[path.Join(d.dir, tool+".lock")] {
			d.commands("", tool+" run pytest")
			return
		}
	}
	d.commands("", "pytest")
}

// requirements reads the manifests that name one dependency to a line, bare or in quotes.
func (d *detector) requirements(text []byte) error {
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, "=")
		switch key = strings.TrimSpace(key); {
		case key == "python_requires":
			value, _, _ = strings.Cut(value, "#")
			d.toolchain("python", strings.Trim(value, ` "',`))
		case key == "[tool:pytest]", key == "pytest", key == "pytest>":
			d.uses(line)
			d.pytest()
		case strings.HasPrefix(line, "gem "),
			strings.HasPrefix(line, `"`),
			strings.HasPrefix(line, "'"),
			key == "install_requires":
			for _, name := range quoted(line) {
				d.uses(name)
			}
		default:
			d.uses(line)
		}
	}
	return nil
}
