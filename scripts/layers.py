#!/usr/bin/env python3
"""Checks the #include lines of the given C and C++ files against a table: see layers.txt.
Run it from the top folder."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

Rows = list[tuple[list[str], list[str]]]


def read_table(table: Path) -> Rows:
    """A row goes on in the indented lines after it."""
    text = re.sub(r"\n[ \t]+", " ", re.sub(r"#.*", "", table.read_text()))
    rows = (line.split(":") for line in text.splitlines() if line.strip())
    return [(files.split(), allowed.split()) for files, allowed in rows]


def matches(name: str, patterns: list[str]) -> bool:
    return f"{Path(name).parent}/" in patterns or any(fnmatchcase(name, p) for p in patterns)


def resolve(source: Path, name: str) -> str:
    """The path from the top folder, found as the compiler would, or <name> if it is not ours."""
    for folder in (source.parent, Path(), Path("include")):
        if (folder / name).is_file():
            return os.path.normpath(folder / name)
    return f"<{name}>"


def complaints(source: Path, rows: Rows) -> Iterator[str]:
    rights = [allowed for files, allowed in rows if matches(str(source), files)]
    for number, line in enumerate(source.read_text().splitlines() if rights else [], 1):
        if match := re.match(r'\s*#\s*include\s*["<](.*?)[">]', line):
            name = resolve(source, match[1])
            if Path(name).parent != source.parent and not any(matches(name, r) for r in rights):
                yield f"{source}:{number}: {source.parent}/ may not include {name}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, default=Path(__file__).with_suffix(".txt"))
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    rows = read_table(arguments.table)
    found = [text for file in arguments.files
             for text in complaints(Path(os.path.relpath(file)), rows)]
    sys.stderr.writelines(f"{text} (see {arguments.table.name})\n" for text in found)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
