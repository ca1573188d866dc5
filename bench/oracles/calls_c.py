"""Prints libclang's calls and function definitions in the C and C++ files named on stdin.

Its arguments are clang's. A file that lacks a header is left out. So is a name that a macro's body
spells, and calls of constructors, destructors and operators. See graph_calls.go.
"""
import collections
import functools
import os
import re
import sys

from clang.cindex import CursorKind, Diagnostic, Index

FUNCTIONS = {CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.FUNCTION_TEMPLATE}
NAMES = {CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR}
FILES = set(sys.stdin.read().splitlines())
relative = functools.cache(os.path.relpath)


@functools.cache
def lines_of(path):
    with open(path, errors="replace", newline="\n") as source:
        return source.read().split("\n")


def place(cursor, name):
    """Returns where the project's text has the cursor's name before a bracket, or None."""
    at = cursor.location
    path = at.file and relative(at.file.name)
    if path in FILES and re.search(rf"\b{re.escape(name)}\s*[(<]", lines_of(path)[at.line - 1]):
        return path, str(at.line)
    return None


def visit(cursor):
    kind = cursor.kind
    if kind in FUNCTIONS and cursor.spelling.isidentifier() and (at := place(cursor, cursor.spelling)):
        declared[cursor.get_usr()].add(at)
        if cursor.is_definition():
            defined.add((*at, cursor.spelling))
    elif kind in NAMES and (callee := cursor.referenced) is not None and callee.kind in FUNCTIONS:
        if callee.spelling.isidentifier() and (at := place(cursor, callee.spelling)):
            calls.add((*at, callee.spelling, callee.get_usr()))
            if home := place(callee, callee.spelling):  # A template's instance has a name of its own.
                declared[callee.get_usr()].add(home)
    for child in cursor.get_children():
        visit(child)


sys.setrecursionlimit(20000)
declared, defined, calls, seen = collections.defaultdict(set), set(), set(), set()
for path in sorted(file for file in FILES if file.endswith((".c", ".cc", ".cpp"))):
    flags = [flag for flag in sys.argv[1:] if not (path.endswith(".c") and flag.startswith("-std=c++"))]
    unit = Index.create().parse(path, flags)
    if any(problem.severity == Diagnostic.Fatal for problem in unit.diagnostics):
        continue
    for top in unit.cursor.get_children():
        at = top.location
        if at.file and relative(at.file.name) in FILES and (key := (relative(at.file.name), at.offset)) not in seen:
            seen.add(key)
            visit(top)
for definition in sorted(defined):
    print("def", *definition, sep="\t")
for *site, callee in sorted(calls):
    print("call", *site, *(field for at in sorted(declared[callee]) for field in at), sep="\t")
