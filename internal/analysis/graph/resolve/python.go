package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Python resolves a dotted module name, which starts with dots if it is relative.
func (r *Resolver) Python(from, module string) Result {
	folder := path.Dir(from)
	return remember(r, question{"python", folder, module}, func() Result {
		name := strings.TrimLeft(module, ".")
		below := strings.ReplaceAll(name, ".", "/")
		if name == module {
			return r.pythonAbsolute(folder, below)
		}
		base := path.Join(folder, strings.Repeat("../", len(module)-len(name)-1))
		if name == "" {
			return r.pythonPackage(base)
		}
		return r.pythonModule(path.Join(base, below))
	})
}

func (r *Resolver) pythonPackage(folder string) Result {
	if file := r.firstFile(path.Join(folder, "__init__.py"), path.Join(folder, "__init__.pyi")); file != "" {
		return Result{File: file}
	}
	if r.hasFolder(folder) {
		return Result{Folder: folder}
	}
	return Result{Missing: true}
}

// pythonModule prefers a package to a module, and a module to a bare folder, as the interpreter does.
func (r *Resolver) pythonModule(base string) Result {
	result := r.pythonPackage(base)
	if result.File == "" {
		if file := r.firstFile(base+".py", base+".pyi", base+".pyx"); file != "" {
			return Result{File: file}
		}
	}
	return result
}

func (r *Resolver) pythonAbsolute(folder, below string) Result {
	top, _, _ := strings.Cut(below, "/")
	roots := []string{".", "src"}
	standard := strings.Contains(pythonStandardLibrary, " "+top+" ")
	if !standard {
		roots = remember(r, question{"python roots", folder, ""}, func() []string { return r.pythonRoots(folder) })
	}
	var namespace Result
	for _, root := range roots {
		switch first := r.pythonModule(path.Join(root, top)); {
		case first.File != "" && below != top && !strings.HasPrefix(path.Base(first.File), "__init__."):
			// A plain module has no submodules: it only shares its name with a package under another root.
		case first.File != "":
			return r.pythonModule(path.Join(root, below))
		case first.Folder != "" && !standard:
			// The parts of a namespace package may lie under several roots.
			if whole := r.pythonModule(path.Join(root, below)); whole.File != "" {
				return whole
			} else if namespace.Folder == "" {
				namespace.Folder = whole.Folder
			}
		}
	}
	if standard {
		return Result{}
	}
	if root := r.pythonRootOf(folder, top); root != "" {
		return r.pythonModule(path.Join(root, below))
	}
	return namespace
}

// pythonRoots lists where the imports of a folder's files are looked for: the folders above it
// that are not packages, their src folders, and then the other projects of the repository.
func (r *Resolver) pythonRoots(folder string) (roots []string) {
	for dir := range upwards(folder) {
		if !r.has(path.Join(dir, "__init__.py")) || dir == "." {
			roots = append(roots, dir)
			if src := path.Join(dir, "src"); r.hasFolder(src) {
				roots = append(roots, src)
			}
			roots = append(roots, r.statedRoots(dir)...)
		}
	}
	for _, manifest := range slices.Concat(r.endingIn("pyproject.toml"), r.endingIn("setup.py"),
		r.endingIn("setup.cfg")) {
		dir := path.Dir(manifest)
		if isSample(dir) || r.has(path.Join(dir, "__init__.py")) {
			continue
		}
		if src := path.Join(dir, "src"); r.hasFolder(src) {
			dir = src
		}
		if !slices.Contains(roots, dir) {
			roots = append(roots, dir)
		}
	}
	return roots
}

type pyproject struct {
	Tool struct {
		Pytest struct {
			Options struct{ Pythonpath any } `toml:"ini_options"`
		}
	}
}

// statedRoots returns the folders that a folder's pyproject.toml puts on pytest's path.
func (r *Resolver) statedRoots(folder string) []string {
	return remember(r, question{"stated roots", folder, ""}, func() (roots []string) {
		var manifest pyproject
		_ = toml.Unmarshal(r.text(path.Join(folder, "pyproject.toml")), &manifest) // A broken one states none.
		stated := manifest.Tool.Pytest.Options.Pythonpath
		list, isList := stated.([]any)
		if !isList {
			list = []any{stated}
		}
		for _, item := range list {
			if root, ok := item.(string); ok {
				roots = append(roots, path.Join(folder, root))
			}
		}
		return roots
	})
}

// pythonRootOf finds a top-level package wherever a manifest or a script may have put it on the path.
func (r *Resolver) pythonRootOf(from, name string) string {
	packages := slices.DeleteFunc(r.endingIn(name+"/__init__.py"), func(file string) bool {
		root := path.Dir(path.Dir(file))
		return isSample(root) || r.has(path.Join(root, "__init__.py"))
	})
	if file := only(from+"/", packages).File; file != "" {
		return path.Dir(path.Dir(file))
	}
	return ""
}

// isSample reports whether a folder holds tests' or documents' own little projects, which nothing else imports.
func isSample(folder string) bool {
	for name := range strings.SplitSeq(folder, "/") {
		switch name {
		case "test",
			"tests",
			"testing",
			"testdata",
			"fixtures",
			"example",
			"examples",
			"doc",
			"docs",
			"vendor",
			"_vendor":
			return true
		}
	}
	return false
}

// pythonStandardLibrary keeps "import json" from meaning some folder's json.py.
const pythonStandardLibrary = " " +
	"abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 calendar cgi cmath cmd code " +
	"codecs collections colorsys compileall concurrent configparser contextlib contextvars copy copyreg cProfile " +
	"csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings enum errno " +
	"faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob " +
	"graphlib grp gzip hashlib heapq hmac html http imaplib imp importlib inspect io ipaddress itertools json " +
	"keyword linecache locale logging lzma mailbox marshal math mimetypes mmap multiprocessing netrc numbers " +
	"operator optparse os pathlib pdb pickle pkgutil platform plistlib posixpath pprint profile pstats pty pwd " +
	"pydoc queue random re readline reprlib resource runpy sched secrets select selectors shelve shlex shutil " +
	"signal site smtplib socket socketserver sqlite3 ssl stat statistics string struct subprocess symtable sys " +
	"sysconfig syslog tarfile tempfile termios textwrap threading time timeit tkinter token tokenize tomllib " +
	"trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings wave " +
	"weakref webbrowser wsgiref xml xmlrpc zipfile zipimport zlib zoneinfo "

// Conftests returns the conftest.py files that apply to a test, the nearest first.
func (r *Resolver) Conftests(test string) []string {
	return remember(r, question{"conftests", path.Dir(test), ""}, func() (files []string) {
		for folder := range upwards(path.Dir(test)) {
			if file := path.Join(folder, "conftest.py"); r.has(file) {
				files = append(files, file)
			}
		}
		return files
	})
}
