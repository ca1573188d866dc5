"""Prints what Python's own import machinery finds for each import of the files named on stdin.

Usage: imports.py ROOT... < paths. Nothing is imported or run. Each line of output is a file, or
a file, a tab and a file that it imports.
"""
import ast
import importlib.machinery
import importlib.util
import os
import sys

ROOTS = [os.path.abspath(root) for root in sys.argv[1:]]


def find(name):
    """Returns the module's file, "" for a namespace package, or None."""
    spec, path = None, ROOTS
    for part in name.split("."):
        spec = importlib.machinery.PathFinder.find_spec(part, path) if path else None
        if spec is None:
            return None
        path = list(spec.submodule_search_locations or [])
    return os.path.relpath(spec.origin) if spec.origin else ""


def package_of(file):
    folder = os.path.abspath(os.path.dirname(file))
    inside = [root for root in ROOTS if (folder + os.sep).startswith(root + os.sep)]
    return os.path.relpath(folder, max(inside, key=len)).replace(os.sep, ".").strip(".") if inside else None


def imported(tree, package):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (find(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (find(module + "." + alias.name) or find(module) for alias in node.names)


for file in sys.stdin.read().splitlines():
    package = package_of(file)
    if not file.endswith(".py") or package is None:
        continue
    try:
        with open(file, "rb") as source:
            targets = set(imported(ast.parse(source.read()), package))
    except (SyntaxError, ImportError):
        continue
    print(file)
    for target in sorted(filter(None, targets)):
        print(file, target, sep="\t")
