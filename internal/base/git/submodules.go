package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Difference is what Changed and Contents give together, with the files inside submodules too. The contents are
// those of the paths that are wanted.
func Difference(ctx context.Context, dir, commit string, wanted func(path string) bool,
	limit int) (changed []string, contents map[string][]byte, err error) {
	changed, err = ChangedSince(ctx, dir, commit)
	if err != nil {
		return nil, nil, err
	}
	unwanted := func(path string) bool { return !wanted(path) }
	contents, err = Contents(ctx, dir, commit, slices.DeleteFunc(slices.Clone(changed), unwanted), limit)
	for _, module := range submodules(ctx, dir) {
		pinned, missing := Run(ctx, dir, "rev-parse", "--quiet", "--verify", commit+":./"+module)
		if err != nil || missing != nil {
			continue // A new submodule is one changed path.
		}
		inner, earlier, err := Difference(ctx, filepath.Join(dir, module), string(bytes.TrimSpace(pinned)),
			func(file string) bool { return wanted(path.Join(module, file)) }, limit)
		if err != nil {
			continue // Its commit was not fetched, so it stays one changed path.
		}
		changed = slices.DeleteFunc(changed, func(file string) bool { return file == module })
		for _, file := range inner {
			changed = append(changed, path.Join(module, file))
		}
		for file, text := range earlier {
			contents[path.Join(module, file)] = text
		}
	}
	slices.Sort(changed)
	return changed, contents, err
}

// submodules lists those that are checked out right below a work tree.
func submodules(ctx context.Context, dir string) (modules []string) {
	if _, err := os.Stat(filepath.Join(dir, ".gitmodules")); err != nil {
		return nil
	}
	out, _ := Run(ctx, dir, "config", "-z", "--file", ".gitmodules", "--get-regexp", `\.path$`) // It fails if none has.
	for _, entry := range Fields(out) {
		_, module, _ := strings.Cut(entry, "\n")
		if _, err := os.Stat(filepath.Join(dir, module, ".git")); err == nil && filepath.IsLocal(module) &&
			module != "." {
			modules = append(modules, module)
		}
	}
	return modules
}

// ChangedLines returns the runs of a file's lines that a diff against a commit shows as added, each as its first and
// last line. Where lines were only deleted, it is the line before them.
func ChangedLines(ctx context.Context, dir, commit, file string) (runs [][2]int, err error) {
	out, err := Run(ctx, dir, append(WithoutFilters(ctx, dir), "--literal-pathspecs", "diff", "--unified=0",
		"--no-color", "--no-ext-diff", "--no-textconv", commit, "--", file)...)
	for line := range bytes.Lines(out) {
		if fields := strings.Fields(string(line)); len(fields) > 2 && fields[0] == "@@" && line[0] == '@' {
			first, count := 0, 1
			_, _ = fmt.Sscanf(fields[2], "+%d,%d", &first, &count) // A count of 1 is left out.
			runs = append(runs, [2]int{max(first, 1), max(first, 1) + max(count, 1) - 1})
		}
	}
	return runs, err
}
