"""Prints the calls in rust-analyzer's SCIP index of the current folder. See graph_calls.go."""
import collections
import os
import re
import subprocess
import sys
import tempfile


def varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def fields(data):
    """Reads a Protobuf message, of which SCIP's hold only numbers and bytes."""
    found, at = collections.defaultdict(list), 0
    while at < len(data):
        tag, at = varint(data, at)
        value, at = varint(data, at)
        if tag & 7 == 2:
            value, at = data[at:at + value], at + value
        found[tag >> 3].append(value)
    return found


def numbers(data):
    at = 0
    while at < len(data):
        value, at = varint(data, at)
        yield value


with tempfile.TemporaryDirectory() as scratch:
    output = os.path.join(scratch, "index.scip")
    subprocess.run(["rust-analyzer", "scip", ".", "--output", output], check=True, stdout=sys.stderr)
    with open(output, "rb") as file:
        index = fields(file.read())

FILES = set(sys.stdin.read().splitlines())
declared, calls = collections.defaultdict(list), []
for document in map(fields, index[2]):
    path = document[1][0].decode()
    if path not in FILES:
        continue
    with open(path, "rb") as file:
        lines = file.read().split(b"\n")
    for occurrence in map(fields, document[2]):
        line, start, *_, end = numbers(occurrence[1][0])
        symbol, text = occurrence[2][0], lines[line]
        if not symbol.endswith(b")."):
            continue
        if occurrence[3] and occurrence[3][0] & 1:
            if text[:start].endswith(b"fn "):
                declared[symbol] += [path, line + 1]
        elif re.match(rb"\(|::<", text[end:]):
            calls.append((path, line + 1, text[start:end].decode(), symbol))
for *site, symbol in calls:
    print("call", *site, *declared[symbol], sep="\t")
