package documents

import (
	"context"
	"fmt"
	"path/filepath"

	"cairn/internal/analysis/memory/merge"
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
		Run: func(context.Context, *project.Project) (render.Result, error) {
			return MergeFiles(base, ours, theirs, name)
		},
	}
}

// MergeFiles merges the files base and theirs into ours, as git asks of a merge driver. It opens no
// project, since in the middle of a merge the settings file may have conflicts of its own.
func MergeFiles(base, ours, theirs, name string) (Merged, error) {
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
	merged, conflicts := merge.Merge(texts[0], texts[1], texts[2], merge.Mark)
	return Merged{Path: name, Conflicts: conflicts}, safefile.At(filepath.Dir(ours)).Write(filepath.Base(ours), merged)
}

// Merged is the result of the merge driver, which is silent when all went well.
type Merged struct {
	Path      string           `json:"path"`
	Conflicts []merge.Conflict `json:"conflicts"`
}

// Text implements render.Result.
func (a Merged) Text() string { return conflictsText(a.Conflicts, "ours", "theirs") }

// Blocked implements render.Verdict.
func (a Merged) Blocked() bool { return len(a.Conflicts) > 0 }
