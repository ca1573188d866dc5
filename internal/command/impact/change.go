package impact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health"
	"cairn/internal/base/git"
	"cairn/internal/project"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

func changeOf(ctx context.Context, s *project.Snapshot, request Request) (change graph.Change, err error) {
	if len(request.Targets) == 0 && request.Diff == "" {
		request.Diff = "HEAD"
	}
	if request.Diff != "" {
		if s.Repo == nil {
			return change, errors.New(
				"there is no diff outside a git repository; name the paths or symbols that change")
		}
		change.Files, err = git.Changed(ctx, s.Root, request.Diff)
		if err != nil {
			return change, err
		}
		change.Files = slices.DeleteFunc(change.Files, s.Tree().Owns)
		change.Earlier, err = beforeDiff(ctx, s, request.Diff, change.Files)
		if err != nil {
			s.Notify("the users of removed code may be missing: %v", err)
		}
	}
	for _, target := range request.Targets {
		if err := addTarget(s, &change, target); err != nil {
			if request.Diff == "HEAD" {
				err = fmt.Errorf("%w; to compare with a commit, write --diff=%s", err, target)
			}
			return change, err
		}
	}
	change.Files = project.SortedSet(change.Files)
	return change, nil
}

// beforeDiff reads how the changed code was at a commit. Other files count only if they are gone.
func beforeDiff(ctx context.Context, s *project.Snapshot, ref string,
	changed []string) (earlier graph.Earlier, err error) {
	commit, err := git.Commit(ctx, s.Root, ref)
	if err != nil {
		return earlier, err
	}
	changed = slices.DeleteFunc(slices.Clone(changed), func(path string) bool {
		file := s.Index.File(path)
		return file != nil && !file.Parsed && lang.Detect(path) == ""
	})
	contents, err := git.Contents(ctx, s.Root, commit, changed, files.MaxFileSize)
	earlier = graph.Earlier{Texts: contents, Facts: map[string]*facts.Facts{}}
	for path, data := range contents {
		if version := health.ParseVersion(path, data); version != nil {
			earlier.Facts[path] = version.Facts
		}
	}
	return earlier, err
}

// addTarget reads a target as a path if there is one, and else as a name unless it plainly is a path.
func addTarget(s *project.Snapshot, change *graph.Change, target string) error {
	_, files, pathErr := s.FilesAt(target)
	if pathErr == nil {
		for i := range files {
			change.Files = append(change.Files, files[i].Path)
		}
		return nil
	}
	found, err := s.Definitions(target)
	if _, _, atLine := project.CutLine(target); err != nil && !atLine && !strings.Contains(target, "#") &&
		(strings.ContainsAny(target, `/\`) || lang.Detect(target) != "") {
		return pathErr
	}
	for _, d := range found {
		if !slices.Contains(change.Symbols, d.Target()) {
			change.Symbols = append(change.Symbols, d.Target())
		}
	}
	return err
}
