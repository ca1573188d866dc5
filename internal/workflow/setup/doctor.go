package setup

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"

	"cairn/internal/base/git"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// Doctor checks all that must be right for agents to use Cairn here. It changes nothing but the index.
func Doctor(ctx context.Context, proj *project.Project) (*Checkup, error) {
	doctor := &Checkup{}
	checkProgram(doctor)
	if err := checkProject(ctx, proj, doctor); err != nil {
		return nil, err
	}
	p := &plan{project: proj}
	some := false
	for _, c := range clients {
		some = p.checkClient(ctx, c, doctor) || some
	}
	if !some {
		doctor.Add("clients", levelWarning, "no coding client is set up for Cairn", "cairn setup")
	} else if proj.Repo != nil {
		p.checkDriver(ctx, doctor)
	}
	return doctor, nil
}

func checkProgram(doctor *Checkup) {
	self, _ := os.Executable()
	found, err := exec.LookPath("cairn")
	running, _ := os.Stat(self)
	onPath, _ := os.Stat(found)
	switch {
	case err != nil:
		doctor.Add("program", levelError, "cairn is not on PATH, so no client can start it",
			"add the folder of "+self+" to PATH")
	case !os.SameFile(running, onPath):
		doctor.Add("program", levelWarning, "clients start "+found+", which is not this program, "+self,
			"remove the older one, or reorder PATH")
	default:
		doctor.Add("program", levelOK, found+", version "+project.Version(), "")
	}
}

// checkClient reports whether the client is set up at all.
func (p *plan) checkClient(ctx context.Context, c client, doctor *Checkup) bool {
	fix := "cairn setup " + c.name
	p.local = false
	if p.hidden(c) && p.project.Repo != nil {
		p.local = true
		p.local = p.isSetUp(c)
		if p.local {
			fix += " --local"
		}
	}
	if !p.isSetUp(c) {
		if c.detected(p) {
			doctor.Add(c.name, levelWarning, "detected, but not set up for Cairn", fix)
		}
		return false
	}
	var lacking []string
	before := len(doctor.Checks)
	for _, part := range c.parts(p) {
		f, err := p.open(part.file)
		if err == nil {
			f.after = f.before
			err = f.edit(part.add)
		}
		switch {
		case err != nil:
			doctor.Add(c.name, levelError, err.Error(), "fix that file, then run "+fix)
		case f.name == ".mcp.json" && f.existed && !json.Valid([]byte(f.before)):
			doctor.Add(c.name, levelError, ".mcp.json has a comment or a trailing comma, so Claude Code ignores it",
				"make it plain JSON")
		case f.action() != "" && (!p.local || !p.tracked(ctx, f)):
			lacking = append(lacking, f.name)
		}
	}
	if len(lacking) > 0 {
		doctor.Add(c.name, levelError, "setup is missing or out of date in "+render.Paths(slices.Compact(lacking)), fix)
	}
	doctor.Checks = slices.Compact(doctor.Checks)
	if len(doctor.Checks) == before {
		doctor.Add(c.name, levelOK, "set up", "")
	}
	return true
}

func (p *plan) checkDriver(ctx context.Context, doctor *Checkup) {
	out, _ := git.Run(ctx, p.project.Root, "check-attr", "merge", "--",
		p.project.Config.Paths.Memory+"/decisions/decisions-log.md")
	if p.driver(ctx) == "" || !strings.HasSuffix(strings.TrimSpace(string(out)), ": cairn") {
		doctor.Add("merge driver", levelWarning,
			"this clone merges the memory line by line, which gives needless conflicts", "cairn setup")
	} else {
		doctor.Add("merge driver", levelOK, "registered", "")
	}
}
