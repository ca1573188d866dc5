package decisions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// maxCommitFiles is the most files of a commit that a decision cites unasked.
const maxCommitFiles = 5

// fillFromCommit takes what the writer left out of a decision from a commit's message and files.
func fillFromCommit(ctx context.Context, p *project.Project, ref string, n *memory.NewDecision) error {
	if p.Repo == nil {
		return errors.New("--from-commit needs a git repository")
	}
	id, err := git.Commit(ctx, p.Root, ref)
	if err != nil || id == "" {
		return cmp.Or(err, errors.New("there is no commit yet"))
	}
	out, err := git.Run(ctx, p.Root, "log", "-1", "--no-notes", "--encoding=UTF-8", "--format=%as %B", id, "--")
	if err != nil {
		return err
	}
	date, message, _ := strings.Cut(string(out), " ")
	subject, body := render.CommitMessage(message)
	n.Title = cmp.Or(n.Title, subject)
	n.Rationale = cmp.Or(n.Rationale, body, subject)
	n.Context = strings.TrimSpace(fmt.Sprintf("%s\nFrom commit %.12s of %s.", n.Context, id, date))
	if len(n.Cites) == 0 {
		n.Cites = commitFiles(ctx, p, id)
	}
	return nil
}

// commitFiles lists the files of a commit that still exist, without its tests if it has others.
func commitFiles(ctx context.Context, p *project.Project, id string) (cites []string) {
	// Without them the decision cites nothing, and says so.
	out, _ := git.Run(ctx, p.Root, "diff-tree", "-r", "-z", "--root", "--relative", "--name-only", "--no-commit-id",
		"--diff-merges=first-parent", id)
	root := safefile.At(p.Root)
	changed := slices.DeleteFunc(git.Fields(out), func(file string) bool {
		info, err := root.Stat(file)
		return err != nil || info.IsDir() || p.Tree().Owns(file)
	})
	isSource := func(file string) bool { return files.Categorize(file) == files.Source }
	if slices.ContainsFunc(changed, isSource) {
		changed = slices.DeleteFunc(changed, func(file string) bool { return !isSource(file) })
	}
	if len(changed) == 0 || len(changed) > maxCommitFiles {
		p.Notify("the commit has %s to cite, so none is; give --cite to decisions confirm",
			render.Count(len(changed), "file"))
		return nil
	}
	return render.Map(changed, root.Path)
}
