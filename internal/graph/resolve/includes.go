package resolve

import (
	"path"
	"slices"
	"strings"
)

// Include resolves C's #include. The compiler's search path is unknown, so a header is found by
// the end of its path, and only if one candidate is closer than the rest. A bare <name> must lie
// right in a folder called include or at the root: else <string.h> could mean anybody's.
func (r *Resolver) Include(from, header string, angled bool) Result {
	folder, topic := path.Dir(from), "quoted include"
	if angled {
		topic = "angled include"
	}
	return remember(r, question{topic, folder, header}, func() Result {
		if beside := path.Join(folder, header); !angled && r.has(beside) {
			return Result{File: beside}
		}
		if strings.HasPrefix(header, "../") {
			return Result{Missing: true}
		}
		return only(from, slices.DeleteFunc(r.endingIn(path.Clean(header)), func(file string) bool {
			root := path.Base(strings.TrimSuffix(file, header))
			system := !strings.Contains(header, "/") || strings.HasPrefix(header, "sys/")
			return angled && system && root != "include" && root != "."
		}))
	})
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
	if result := found(r.firstFile(path.Join(path.Dir(from), file), path.Clean(file))); !result.Missing || !strings.Contains(file, "vendor/") {
		return result
	}
	return Result{}
}
