package documents

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/merge"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// MergeDriver is the command to register with git for the memory's Markdown files. Where Cairn is
// absent or fails, git's own merge runs: a driver that only failed would leave one side, unmarked.
// Exit code 3 means that Cairn has written the markers itself.
const MergeDriver = `cairn memory merge %O %A %B %P || ` +
	`{ test $? = 3 && exit 1; git merge-file -L ours -L base -L theirs %A %O %B; }`

func mergeCommand() command.Command {
	var base, ours, theirs, name string
	return command.Command{
		Use: "merge BASE OURS THEIRS PATH", Short: "Merge two branches' documents into OURS, as git's merge driver",
		Example: "  git config merge.cairn.driver '" + MergeDriver + "'\n" +
			"  echo '.workspace/**/*.md merge=cairn' >> .gitattributes",
		Args: []command.Arg{
			positional("base", &base), positional("ours", &ours), positional("theirs", &theirs),
			positional("path", &name),
		},
		NoProject: true,
		Run: func(ctx context.Context, _ *project.Project) (render.Result, error) {
			return MergeFiles(ctx, Merging{Top: ".", Commit: mergedCommit(), Path: name}, base, ours, theirs)
		},
	}
}

// mergedCommit is the commit that git merge is bringing in, or "". Git names it to a driver only in a variable.
func mergedCommit() string {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if commit, ok := strings.CutPrefix(name, "GITHEAD_"); ok {
			return commit
		}
	}
	return ""
}

// Merging says which file of which work tree is being merged, and from which Commit into HEAD.
type Merging struct{ Top, Commit, Path string }

// maxVersions is how many of a side's latest commits to a file are read.
const maxVersions = 50

// advance moves git's base past what a squash has already copied. Where git cannot tell, the base stays.
func (m Merging) advance(ctx context.Context, base, ours, theirs []byte) []byte {
	if m.Commit == "" {
		return base
	}
	fork, err := git.MergeBase(ctx, m.Top, m.Commit)
	if err != nil {
		return base
	}
	versions := func(tip string, present []byte) [][]byte {
		texts, _ := git.Versions(ctx, m.Top, fork, tip, m.Path, maxVersions)
		if len(texts) == 0 || !bytes.Equal(texts[len(texts)-1], present) {
			return nil // This is one of the inner merges by which git joins several merge bases.
		}
		return texts
	}
	return merge.Advance(base, versions("HEAD", ours), versions(m.Commit, theirs))
}

// MergeFiles merges the files base and theirs into ours, as git asks of a merge driver. It opens no
// project, since in the middle of a merge the settings file may have conflicts of its own.
func MergeFiles(ctx context.Context, m Merging, base, ours, theirs string) (Merged, error) {
	var texts [3][]byte
	for i, file := range []string{base, ours, theirs} {
		var err error
		texts[i], err = safefile.At(filepath.Dir(file)).Read(filepath.Base(file))
		if err != nil {
			return Merged{}, fmt.Errorf("cannot read a side of the merge: %w", err)
		}
		if sides, marked := merge.Split(texts[i]); marked {
			texts[i], _ = sides.Resolve(merge.Sides{})
		}
	}
	merged, conflicts := merge.Merge(m.advance(ctx, texts[0], texts[1], texts[2]), texts[1], texts[2], merge.Mark)
	overlaps := memory.MergeOverlaps(texts[1], texts[2], merged)
	err := safefile.At(filepath.Dir(ours)).Write(filepath.Base(ours), merged)
	return Merged{Path: m.Path, Conflicts: conflicts, Overlaps: overlaps}, err
}

// Merged is the result of the merge driver, which is silent when all went well.
type Merged struct {
	Path      string           `json:"path"`
	Conflicts []merge.Conflict `json:"conflicts"`
	// Overlaps are decisions of the two sides on the same symbol.
	Overlaps []memory.Overlap `json:"overlaps"`
}

// Text implements render.Result.
func (a Merged) Text() string {
	return conflictsText(a.Conflicts, "ours", "theirs") + render.Overlaps(a.Overlaps)
}

// Blocked implements render.Verdict.
func (a Merged) Blocked() bool { return len(a.Conflicts) > 0 }
