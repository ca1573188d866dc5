package resolve

import (
	"path"
	"slices"
	"strings"
)

// Include resolves C's #include. The compiler's search path is unknown, so a header is found by
// the end of its path, and only if one candidate is closer than the rest, or of the closest is
// alone in a folder called include. A bare <name> must lie right in such a folder or at the root:
// else <string.h> could mean anybody's.
func (r *Resolver) Include(from, header string, angled bool) Result {
	folder := path.Dir(from)
	topic := "quoted include"
	if angled {
		topic = "angled include"
	}
	return remember(r, question{topic, folder, header}, func() Result {
		if beside := path.Join(folder, header); !angled && r.has(beside) {
			return Result{File: beside}
		}
		if strings.HasPrefix(header, "../") {
			return r.includeAbove(from, header)
		}
		rootOf := func(file string) string { return path.Base(strings.TrimSuffix(file, header)) }
		system := angled && (!strings.Contains(header, "/") || strings.HasPrefix(header, "sys/"))
		files := Closest(from, slices.DeleteFunc(r.endingIn(path.Clean(header)), func(file string) bool {
			return system && rootOf(file) != "include" && rootOf(file) != "."
		}))
		public := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return rootOf(file) != "include" })
		if len(public) == 1 {
			files = public
		}
		return only(from, files)
	})
}

// includeAbove finds a path that climbs out of some folder of the search path. A bare name says too little.
func (r *Resolver) includeAbove(from, header string) Result {
	for header = path.Clean(header); strings.HasPrefix(header, "../"); {
		header = header[len("../"):]
	}
	if !strings.Contains(header, "/") {
		return Result{Missing: true}
	}
	return found(only(from, r.endingIn(header)).File)
}

// Ruby resolves require_relative, or require through the usual load path.
func (r *Resolver) Ruby(from, feature string, searched bool) Result {
	file := strings.TrimSuffix(feature, ".rb") + ".rb"
	if !searched {
		return found(r.firstFile(path.Join(path.Dir(from), file)))
	}
	if strings.HasPrefix(file, "./") {
		return found(r.firstFile(path.Clean(file), path.Join(path.Dir(from), file)))
	}
	return only(from, slices.DeleteFunc(r.endingIn(file), func(candidate string) bool {
		root := path.Base(strings.TrimSuffix(candidate, file))
		return root != "lib" && root != "spec" && root != "test"
	}))
}

// PHP resolves require and include, from the file's folder or else from the root.
func (r *Resolver) PHP(from, file string) Result {
	if result := found(r.firstFile(path.Join(path.Dir(from), file), path.Clean(file))); !result.Missing ||
		!strings.Contains(file, "vendor/") {
		return result
	}
	return Result{}
}

// Shell resolves a script that another sources or runs. The current folder is unknown, so it tries the script's own,
// the root, and then the nearest file whose path ends so. Bats's load leaves out the extension.
func (r *Resolver) Shell(from, file string) Result {
	beside := path.Join(path.Dir(from), file)
	if found := r.firstFile(beside, beside+".bash", path.Clean(file)); found != "" {
		return Result{File: found}
	}
	return Result{File: only(from, r.endingIn(path.Clean(file))).File}
}
