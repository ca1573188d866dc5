package index

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"cairn/internal/base/git"
	"cairn/internal/base/netfs"
	"cairn/internal/base/safefile"
	"cairn/internal/source/files"
)

// The endings of the files beside the database.
const (
	walSuffix     = "-wal"
	shmSuffix     = "-shm"
	journalSuffix = "-journal"
	lockSuffix    = ".lock"
	inUseSuffix   = ".use"
	checkedSuffix = ".checked"
)

// isRemote is a variable so that a test can stand in for a network file system.
var isRemote = netfs.Holds

// pathInProject readies the database's folder inside the project, or says why it cannot be there.
func pathInProject(ctx context.Context, tree *files.Tree) (string, error) {
	root := safefile.At(tree.Root)
	name := tree.Own.Index
	if isRemote(tree.Root) {
		return "", errors.New("SQLite is not safe on a network file system")
	}
	if err := checkTrust(ctx, tree); err != nil {
		return "", err
	}
	if err := hideFromGit(ctx, tree); err != nil {
		return "", err
	}
	probe, err := os.OpenFile(root.Path(name+inUseSuffix), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return "", err
	}
	return root.Path(name), probe.Close()
}

// checkTrust refuses a database that came with the repository: it could hold forged rows, or be
// a link to a file that is not ours to write.
func checkTrust(ctx context.Context, tree *files.Tree) error {
	root := safefile.At(tree.Root)
	name := tree.Own.Index
	for _, suffix := range []string{"", walSuffix, shmSuffix, journalSuffix, lockSuffix, inUseSuffix, checkedSuffix} {
		info, err := root.Stat(name + suffix)
		if errors.Is(err, safefile.ErrUnsafe) || err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is a link or no regular file", name+suffix)
		}
	}
	if tree.Repo == nil {
		return nil
	}
	// What git tracks changes only with its index. A planted record cannot know that file's stat data.
	state := fmt.Appendln(nil, files.Stat(filepath.Join(tree.Repo.Dir, "index")))
	if checked, _ := root.Read(name + checkedSuffix); bytes.Equal(checked, state) {
		return nil
	}
	out, _ := git.Run(ctx, tree.Root, "ls-files", "-z", "--", ":(icase,literal)"+path.Dir(name))
	for _, tracked := range git.Fields(bytes.ToLower(out)) {
		if lower := string(bytes.ToLower([]byte(name))); files.Under(lower, tracked) ||
			len(tracked) >= len(lower) && tracked[:len(lower)] == lower {
			return fmt.Errorf("git tracks %s, and a tracked database is never opened", tracked)
		}
	}
	if _, err := root.Stat(name); err == nil && ctx.Err() == nil {
		_ = os.WriteFile(root.Path(name+checkedSuffix), state, 0o666) // Without it the next run asks git again.
	}
	return ctx.Err()
}

// hideFromGit names Cairn's files only, since other tools keep theirs in the same folder.
func hideFromGit(ctx context.Context, tree *files.Tree) error {
	root := safefile.At(tree.Root)
	name := tree.Own.Index
	ignoreFile := path.Join(path.Dir(name), ".gitignore")
	rule := "/" + path.Base(name) + "*\n"
	rules, err := root.Read(ignoreFile)
	if errors.Is(err, fs.ErrNotExist) {
		return root.Write(ignoreFile, []byte("/.gitignore\n"+rule))
	}
	if tree.Repo == nil || bytes.Contains(rules, []byte(rule)) {
		return nil
	}
	if _, err := git.Run(ctx, tree.Root, "check-ignore", "-q", "--", name+lockSuffix); git.Exited(err, 1) {
		return fmt.Errorf("%s does not hold the line %s", ignoreFile, rule[:len(rule)-1])
	}
	return nil
}

// pathInCache readies a folder for the project under the user's cache folder.
func pathInCache(tree *files.Tree) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(tree.Root))
	dir := filepath.Join(cache, "cairn", fmt.Sprintf("%s-%x", filepath.Base(tree.Root), sum[:8]))
	return filepath.Join(dir, "context.db"), os.MkdirAll(dir, 0o700)
}
