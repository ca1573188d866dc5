package project

import (
	"context"
	"fmt"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// Checkup adds the state of the index and of the memory to doctor's answer. It fails only for a
// damaged index, which With then rebuilds.
func (p *Project) Checkup(ctx context.Context, doctor *render.Doctor) error {
	files, err := p.Warm(ctx)
	if err == nil {
		doctor.Add("index", render.Sound, fmt.Sprintf("%s, up to date, in %s", render.Count(files, "file"), p.index.Path), "")
		p.checkParsing(doctor)
		err = p.checkImports(doctor)
	}
	if index.Damaged(err) {
		return err
	} else if err != nil {
		doctor.Add("index", render.Fault, err.Error(), "remove that cause, or delete "+p.Config.Paths.Index+", which loses nothing")
	}
	if err := p.checkMemory(ctx, doctor); err != nil {
		doctor.Add("memory", render.Fault, err.Error(), "make the files under "+p.Config.Paths.Memory+" plain and readable, then run cairn memory repair")
	}
	return nil
}

func examples(all []string) string {
	const most = 3
	if len(all) > most {
		return strings.Join(all[:most], ", ") + ", ..."
	}
	return strings.Join(all, ", ")
}

func (p *Project) checkParsing(doctor *render.Doctor) {
	var skipped, partial []string
	parsed := 0
	for _, file := range p.index.Files() {
		switch {
		case file.Category != files.Source || file.Flags != 0:
		case file.Skip != files.NotSkipped:
			skipped = append(skipped, fmt.Sprintf("%s (%s)", render.Path(file.Path), file.Skip))
		case file.Partial:
			partial = append(partial, render.Path(file.Path))
		case file.Parsed:
			parsed++
		}
	}
	if len(skipped) > 0 {
		doctor.Add("parsing", render.Warning, render.Count(len(skipped), "source file")+" without symbols: "+examples(skipped),
			"cairn sync --json lists them all; split those that matter, or save them as text")
	}
	if len(partial) > 0 {
		doctor.Add("parsing", render.Warning, render.Count(len(partial), "source file")+" parsed in part: "+examples(partial),
			"mend any syntax error; if the syntax is valid but newer than the parser, cairn outline PATH shows what was kept")
	}
	if len(skipped)+len(partial) == 0 {
		doctor.Add("parsing", render.Sound, render.Count(parsed, "source file")+" parsed", "")
	}
}

func (p *Project) checkImports(doctor *render.Doctor) error {
	all, err := p.index.Resolution(".")
	if err != nil {
		return err
	}
	resolved, err := p.index.CountDependencies()
	p.eachBrokenManifest(func(file, cause string) {
		doctor.Add("imports", render.Fault, file+" cannot be read, so imports that rely on it have no edges: "+cause, "mend "+file)
	})
	var unresolved []string
	for _, u := range all.Unresolved {
		unresolved = append(unresolved, fmt.Sprintf("%s at %s:%d", u.Import, render.Path(u.Path), u.Line))
	}
	counts := fmt.Sprintf("%d resolved, %d external, %d unresolved", resolved, all.External, len(unresolved))
	const (
		many = 10
		mend = "cairn deps --list names them; check that their files exist and are not ignored, that generated code is built, " +
			"and that aliases are declared in a manifest below the root (tsconfig.json, package.json, go.mod, pyproject.toml)"
	)
	switch {
	case len(unresolved) >= many && len(unresolved) > 2*resolved:
		doctor.Add("imports", render.Fault, "almost nothing resolves ("+counts+"); no file answers to "+examples(unresolved), mend)
	case all.External >= 10*many && 50*resolved < all.External:
		doctor.Add("imports", render.Warning, "almost nothing resolves ("+counts+"); the project's own imports may be taken for outside packages",
			"declare its module name or aliases in a manifest (go.mod, tsconfig.json, package.json, pyproject.toml), or give --root the folder that holds it")
	case 20*len(unresolved) > resolved:
		doctor.Add("imports", render.Warning, counts+": "+examples(unresolved), mend)
	default:
		doctor.Add("imports", render.Sound, counts, "")
	}
	return err
}

func (p *Project) checkMemory(ctx context.Context, doctor *render.Doctor) error {
	status, err := p.MemoryStatus(ctx)
	if err != nil {
		return err
	}
	before := len(doctor.Checks)
	for _, d := range status.Documents {
		switch {
		case d.Damage != nil:
			doctor.Add("memory", render.Fault, fmt.Sprintf("%s is %s", d.Path, *d.Damage), "cairn memory repair")
		case d.Over:
			doctor.Add("memory", render.Warning, d.Path+" is past its size threshold", "cairn memory compact")
		case d.Lock != nil:
			doctor.Add("memory", render.Warning, d.Path+" is locked by "+d.Lock.Holder+" until "+d.Lock.Expires, "wait, or run cairn memory unlock --force "+d.Name)
		}
	}
	stale, err := p.Decisions(ctx, memory.Filter{Stale: true})
	if n := len(stale.Decisions); n > 0 {
		doctor.Add("memory", render.Warning, "the cited code has changed or gone for "+render.Count(n, "decision"),
			"cairn decisions --stale lists them; then cairn decisions confirm ID, or deprecate ID")
	}
	if len(doctor.Checks) == before && err == nil {
		doctor.Add("memory", render.Sound, "no damage, and no stale decision", "")
	}
	return err
}
