package git

import (
	"context"
	"slices"
)

// Changed returns the paths below dir, relative to it, that differ between a commit and the
// working tree: edited, added, deleted or untracked. Before the first commit, ref "HEAD" gives all files.
// If only is given, just those paths are looked at.
func Changed(ctx context.Context, dir, ref string, only ...string) ([]string, error) {
	list := []string{"--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard"}
	var changed []byte
	commit, err := Commit(ctx, dir, ref)
	if commit != "" {
		diff := []string{
			"--literal-pathspecs", "diff", "--name-only", "-z", "--no-renames", "--relative", "--no-ext-diff",
			"--no-textconv", "--ignore-submodules=dirty", commit, "--",
		}
		changed, err = Run(ctx, dir, slices.Concat(WithoutFilters(ctx, dir), diff, only)...)
	} else {
		list = append(list, "--cached")
	}
	if err != nil {
		return nil, err
	}
	untracked, err := Run(ctx, dir, slices.Concat(list, []string{"--"}, only)...)
	paths := append(Fields(changed), Fields(untracked)...)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// WithoutFilters returns the options that switch off the repository's filters, which a diff would run.
func WithoutFilters(ctx context.Context, dir string) (options []string) {
	// It fails if there are none.
	names, _ := Run(ctx, dir, "config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	for _, name := range Fields(names) {
		// Unlike -c, this form takes a name that holds "=".
		options = append(options, "--config-env="+name+"="+emptyVariable)
	}
	return options
}
