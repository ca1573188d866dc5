package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Repo locates a work tree and git's folders for it. All paths are absolute.
type Repo struct {
	// Top is the work tree's top folder.
	Top string
	// Dir holds this work tree's HEAD and index.
	Dir string
	// Common holds what all work trees share; it is Dir for the main one.
	Common string
}

// Find returns the work tree that encloses dir, or nil. It reads git's files itself, since
// starting git would cost as much as a whole answer.
func Find(dir string) *Repo {
	for {
		if repo := At(dir); repo != nil {
			return repo
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

// At returns the work tree whose top folder is dir, or nil.
func At(dir string) *Repo {
	repo := &Repo{Top: dir, Dir: filepath.Join(dir, ".git")}
	if target, ok := strings.CutPrefix(readLine(repo.Dir), "gitdir: "); ok {
		repo.Dir = absolute(dir, target)
	}
	if _, err := os.Lstat(filepath.Join(repo.Dir, "HEAD")); err != nil {
		return nil
	}
	repo.Common = repo.Dir
	if common := readLine(filepath.Join(repo.Dir, "commondir")); common != "" {
		repo.Common = absolute(repo.Dir, common)
	}
	return repo
}

// MainTop is the top folder of the main work tree when r is a linked one, else "".
func (r *Repo) MainTop() string {
	if r.Common == r.Dir || filepath.Base(r.Common) != ".git" {
		return ""
	}
	return filepath.Dir(r.Common)
}

// Head is the id of the commit that is checked out, or "" before the first commit.
func (r *Repo) Head(ctx context.Context) string {
	head := readLine(filepath.Join(r.Dir, "HEAD"))
	if ref, ok := strings.CutPrefix(head, "ref: "); ok && filepath.IsLocal(ref) {
		head = readLine(filepath.Join(r.Common, ref))
		if head == "" {
			head = r.packed(ref)
		}
	}
	if isID(head) {
		return head
	}
	out, err := Run(ctx, r.Top, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// Branch is the name of the branch that is checked out, or "".
func (r *Repo) Branch(ctx context.Context) string {
	_, name, _ := strings.Cut(readLine(filepath.Join(r.Dir, "HEAD")), "refs/heads/")
	if name != ".invalid" { // That is all that the file says where refs are kept in a reftable.
		return name
	}
	out, _ := Run(ctx, r.Top, "symbolic-ref", "--quiet", "--short", "HEAD") // It fails for a detached HEAD.
	return strings.TrimSpace(string(out))
}

// IsShallow reports whether the clone lacks older commits.
func (r *Repo) IsShallow() bool { return readLine(filepath.Join(r.Common, "shallow")) != "" }

// MayBeSparse reports whether the work tree has ever been a sparse checkout.
func (r *Repo) MayBeSparse() bool {
	_, err := os.Lstat(filepath.Join(r.Dir, "info", "sparse-checkout"))
	return err == nil
}

// LeftOut lists the tracked files, relative to dir, that a sparse checkout has not put on disk.
func LeftOut(ctx context.Context, dir string) (paths []string) {
	out, _ := Run(ctx, dir, "ls-files", "-z", "-t") // Where git fails, nothing is known to be left out.
	for _, entry := range Fields(out) {
		if path, skipped := strings.CutPrefix(entry, "S "); skipped {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *Repo) packed(ref string) string {
	before, _, found := strings.Cut(readSmall(filepath.Join(r.Common, "packed-refs")), " "+ref+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func isID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func readLine(path string) string {
	line, _, _ := strings.Cut(readSmall(path), "\n")
	return strings.TrimSpace(line)
}

// readSmall gives "" for anything but a regular file of modest size, so that a FIFO cannot hang it.
func readSmall(path string) string {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 4<<20 {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
}

// OtherTops returns the top folders that git has on record for the repository's other work trees.
func (r *Repo) OtherTops() (tops []string) {
	if main := r.MainTop(); main != "" {
		tops = append(tops, main)
	}
	linked, _ := os.ReadDir(filepath.Join(r.Common, "worktrees"))
	for _, entry := range linked {
		dir := filepath.Join(r.Common, "worktrees", entry.Name())
		if file := readLine(filepath.Join(dir, "gitdir")); file != "" && dir != r.Dir {
			tops = append(tops, filepath.Dir(absolute(dir, file)))
		}
	}
	return tops
}
