// Package resolve finds the file or folder that an import names, as each language's toolchain would.
// It knows paths and manifests, and nothing of what code defines.
package resolve

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// Files is the project as a Resolver sees it. Paths are relative to the root, which is ".".
type Files interface {
	Has(file string) bool
	HasFolder(folder string) bool
	// Paths yields every file, in order.
	Paths() iter.Seq[string]
	// Text is a file's content, or nil.
	Text(file string) []byte
}

// Result is where an import leads. The zero Result is a package from outside the project.
type Result struct {
	File string
	// Folder is set for a package that is a folder: Go's, and Python's without __init__.py.
	Folder string
	// Missing is set when the import points into the project, at nothing.
	Missing bool
}

// Key stands for one question about the project, such as whether some file exists. An answer
// stays right until something changes that has one of the keys that were watched on the way to it.
type Key = uint32

// NameKey is the key of a name in a scope.
func NameKey(scope, name string) Key {
	return Key(xxh3.HashStringSeed(name, xxh3.HashString(scope)))
}

// PathKey is shared by the paths that one import could mean: "a/b", "a/b.ts", "a/b/index.js".
func PathKey(file string) Key { return NameKey("path", stem(file)) }

// EndingKey is the key of a search for files by the end of their path.
func EndingKey(file string) Key { return NameKey("ending", ending(file)) }

func stem(file string) string {
	name := strings.LastIndexByte(file, '/') + 1
	if dot := strings.IndexByte(file[name:], '.'); dot > 0 {
		file = file[:name+dot]
	}
	if base := file[name:]; name > 0 && (base == "index" || base == "__init__" || base == "mod") {
		return stem(file[:name-1])
	}
	return file
}

// ending is the part of a path by which it is searched for: its name, and for __init__.py its folder's.
func ending(file string) string { return path.Base(strings.TrimSuffix(file, "/__init__.py")) }

// Resolver answers for one state of the project. It is not safe for concurrent use.
type Resolver struct {
	files    Files
	watched  []Key
	memos    map[question]answer
	byEnding map[string][]string
}

type question struct{ topic, scope, subject string }

type answer struct {
	value any
	keys  []Key
}

// New makes a Resolver.
func New(files Files) *Resolver { return &Resolver{files: files, memos: map[question]answer{}} }

// Watch notes that the work in hand depends on a key.
func (r *Resolver) Watch(key Key) {
	if last := len(r.watched) - 1; last < 0 || r.watched[last] != key {
		r.watched = append(r.watched, key)
	}
}

// Watched returns the keys noted since the last call, sorted.
func (r *Resolver) Watched() []Key {
	keys := distinct(r.watched)
	r.watched = r.watched[:0]
	return keys
}

func distinct(keys []Key) []Key {
	slices.Sort(keys)
	return slices.Clone(slices.Compact(keys))
}

// remember computes a value once, and has every later asker watch the same keys as the first.
func remember[T any](r *Resolver, q question, compute func() T) T {
	known, ok := r.memos[q]
	if !ok {
		outer := r.watched
		r.watched = nil
		known.value = compute()
		known.keys = distinct(r.watched)
		r.watched = outer
		r.memos[q] = known
	}
	r.watched = append(r.watched, known.keys...)
	return known.value.(T)
}

func (r *Resolver) has(file string) bool {
	r.Watch(PathKey(file))
	return r.files.Has(file)
}

func (r *Resolver) hasFolder(folder string) bool {
	r.Watch(PathKey(folder))
	return r.files.HasFolder(folder)
}

// firstFile returns the first of the paths that exists, or "".
func (r *Resolver) firstFile(files ...string) string {
	for _, file := range files {
		if r.has(file) {
			return file
		}
	}
	return ""
}

func (r *Resolver) text(file string) []byte {
	if !r.has(file) {
		return nil
	}
	return r.files.Text(file)
}

// endingIn returns the files whose path is suffix, or ends in a slash and suffix.
func (r *Resolver) endingIn(suffix string) (found []string) {
	r.Watch(EndingKey(suffix))
	if r.byEnding == nil {
		r.byEnding = map[string][]string{}
		for file := range r.files.Paths() {
			name := ending(file)
			r.byEnding[name] = append(r.byEnding[name], file)
		}
	}
	for _, file := range r.byEnding[ending(suffix)] {
		if file == suffix || strings.HasSuffix(file, "/"+suffix) {
			found = append(found, file)
		}
	}
	return found
}

// upwards yields a folder and each one above it, the root last.
func upwards(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != "." && folder != "/" {
			folder = path.Dir(folder)
		}
	}
}

// nearest returns the first file of one of the names in a folder or above it, or "".
func (r *Resolver) nearest(folder string, names ...string) string {
	for dir := range upwards(folder) {
		for _, name := range names {
			if file := path.Join(dir, name); r.has(file) {
				return file
			}
		}
	}
	return ""
}

// Nearness counts the leading folders that two paths share.
func Nearness(a, b string) (shared int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}

// Closest returns those of the files that are nearest to from.
func Closest(from string, files []string) (best []string) {
	most := -1
	for _, file := range files {
		shared := Nearness(from, file)
		if shared > most {
			most = shared
			best = nil
		}
		if shared == most {
			best = append(best, file)
		}
	}
	return best
}

// only resolves to the closest of the files, unless several are as close.
func only(from string, files []string) Result {
	if best := Closest(from, files); len(best) == 1 {
		return Result{File: best[0]}
	}
	return Result{Missing: len(files) > 0}
}

// found is the Result of an import that must lead into the project.
func found(file string) Result { return Result{File: file, Missing: file == ""} }
