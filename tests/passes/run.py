"""Runs the FileCheck test of one pass: run.py WEFT_OPT FILECHECK FILE.

FILE is named after its pass. Each line `RUN: OPTIONS` in it runs weft-opt up to that pass, and
matches the output against the file's CHECK lines. `RUN-WORD: OPTIONS` does so with its WORD lines.
The first run must also fail without the pass. docs/internals/pipeline.md has an example.
"""
import re
import shlex
import subprocess
import sys
from pathlib import Path

TOOL, FILECHECK, TEST = sys.argv[1], sys.argv[2], Path(sys.argv[3])
PASS = TEST.stem


def weft_opt(*words: str) -> str:
    result = subprocess.run([TOOL, *words], stdout=subprocess.PIPE, text=True)
    if result.returncode:
        sys.exit(f"failed: {shlex.join([TOOL, *words])}")
    return result.stdout


def mismatch(output: str, prefix: str) -> str:
    """What FileCheck objects to. It sees neither which passes claim to have changed something,
    nor the test's own text in the debug information."""
    shown = re.sub(r'(?m)^; changed by .*\n|, source: ".*"', "", output)
    result = subprocess.run([FILECHECK, f"--check-prefix={prefix}", TEST], capture_output=True,
                            input=shown, text=True)
    return (result.stderr or "FileCheck failed") if result.returncode else ""


def check_without_pass(words: list[str], output: str, prefix: str) -> None:
    if re.search(f" {PASS} +optional", weft_opt("--list")):
        if f"; changed by {PASS}\n" not in output:
            sys.exit(f"{PASS} does not fire in its test's first run")
        without = ["--skip", PASS, *words]
    elif words[:2] == ["--until", PASS]:
        without = ["--before", *words[1:]]
    else:
        return  # a required pass whose effect shows only later
    if not mismatch(weft_opt(*without), prefix):
        sys.exit(f"the test also passes without its pass: {shlex.join([TOOL, *without])}")


def main() -> None:
    runs = re.findall(r"RUN(?:-([A-Z0-9]+))?: (.*)", TEST.read_text())
    if not runs:
        sys.exit(f"{TEST} has no RUN line")
    for number, (prefix, line) in enumerate(runs):
        options, _, clang_options = line.partition(" -- ")
        end = [] if "--until" in options else ["--until", PASS]
        words = [*end, *options.split(), str(TEST), "--", *clang_options.split()]
        output = weft_opt(*words)
        if objection := mismatch(output, prefix or "CHECK"):
            sys.exit(f"{objection}\nfailed: {shlex.join([TOOL, *words])}")
        if number == 0:
            check_without_pass(words, output, prefix or "CHECK")


main()
