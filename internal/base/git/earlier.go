package git

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Commit returns the id of the commit that ref names. It is "" for HEAD before the first commit.
func Commit(ctx context.Context, dir, ref string) (string, error) {
	commit, err := Run(ctx, dir, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	switch {
	case Exited(err, 1) && ref == "HEAD":
		return "", nil
	case Exited(err, 1):
		return "", fmt.Errorf("git knows no commit %q; give a branch, a tag or a commit id", ref)
	}
	return string(bytes.TrimSpace(commit)), err
}

// MergeBase returns the commit at which HEAD and ref parted. It is "" for HEAD before the first commit.
func MergeBase(ctx context.Context, dir, ref string) (string, error) {
	commit, err := Commit(ctx, dir, ref)
	if err != nil || ref == "HEAD" {
		return commit, err
	}
	base, err := Run(ctx, dir, "merge-base", "HEAD", commit)
	if Exited(err, 1) {
		return "", fmt.Errorf("HEAD and %q share no commit here; in a shallow clone, run 'git fetch --unshallow'", ref)
	}
	return string(bytes.TrimSpace(base)), err
}

// Before returns the last commit of HEAD's own line at or before a Unix time, else the first of that line.
func Before(ctx context.Context, dir string, time int64) (string, error) {
	commit, err := Run(ctx, dir, "rev-list", "-1", "--first-parent", fmt.Sprintf("--min-age=%d", time), "HEAD")
	if err == nil && len(commit) == 0 {
		commit, err = Run(ctx, dir, "rev-list", "-1", "--first-parent", "--max-parents=0", "HEAD")
	}
	return string(bytes.TrimSpace(commit)), err
}

// Contents returns what the files at some paths from dir held in a commit. It leaves out those that
// did not exist or had more than limit bytes. No filter runs.
func Contents(ctx context.Context, dir, commit string, paths []string, limit int) (map[string][]byte, error) {
	listing, err := listBlobs(ctx, dir, commit, paths)
	if err != nil {
		return nil, err
	}
	var ids []byte
	var names []string
	var sizes []int
	for _, entry := range listing {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about) // Mode, type, id and size.
		if size, err := strconv.Atoi(fields[len(fields)-1]); err == nil && size <= limit && strings.HasPrefix(about, "100") {
			ids = append(ids, fields[2]+"\n"...)
			names = append(names, name)
			sizes = append(sizes, size)
		}
	}
	out, err := Pipe(ctx, dir, ids, "cat-file", "--batch")
	contents := map[string][]byte{}
	for i := 0; err == nil && i < len(names); i++ {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		if bytes.HasSuffix(header, []byte("missing")) || len(rest) <= sizes[i] {
			return nil, fmt.Errorf("git lacks %s of commit %.12s; fetch it", names[i], commit)
		}
		contents[names[i]] = rest[:sizes[i]:sizes[i]]
		out = rest[sizes[i]+1:]
	}
	return contents, err
}

func listBlobs(ctx context.Context, dir, commit string, paths []string) (entries []string, err error) {
	const perCall = 100 // Command lines are short on Windows.
	for ; len(paths) > 0 && commit != ""; paths = paths[min(perCall, len(paths)):] {
		out, err := Run(ctx, dir, append([]string{"--literal-pathspecs", "ls-tree", "-z", "--long", commit, "--"}, paths[:min(perCall, len(paths))]...)...)
		if err != nil {
			return nil, err
		}
		entries = append(entries, Fields(out)...)
	}
	return entries, nil
}
