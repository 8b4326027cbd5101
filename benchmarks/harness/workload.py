"""A kernel file: its launch, its seeded inputs, and what counts as the same result."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import Failure

Array = NDArray[Any]

TYPES = {"uchar": "u1", "int": "i4", "uint": "u4", "ulong": "u8", "float": "f4", "double": "f8"}


@dataclass
class Argument:
    kind: str  # as time_launch.c takes it
    contents: Array


@dataclass
class Workload:
    source: str
    options: str = ""
    global_size: list[int] = field(default_factory=list)
    local_size: list[int] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    tolerance: float = 1e-5
    mismatches: float = 0
    flops: float = 0
    traffic: float = 0  # bytes

    def footprint(self) -> int:
        return sum(argument.contents.nbytes for argument in self.arguments)

    def outputs(self) -> dict[int, Array]:
        """The initial contents of each output, by its place among the arguments."""
        return {i: each.contents for i, each in enumerate(self.arguments) if each.kind == "out"}

    def count_differences(self, ours: Array, theirs: Array) -> int:
        if ours.dtype.kind != "f":
            return int(np.count_nonzero(ours != theirs))
        # A sum that cancels to almost nothing is held to the size of a typical value.
        typical = np.abs(ours[np.isfinite(ours)]).sum(dtype=float) / ours.size
        close = np.isclose(theirs, ours, rtol=self.tolerance, atol=self.tolerance * typical)
        return int(np.count_nonzero(~close))


def product(text: str) -> float:
    return math.prod(float(factor) for factor in text.split("*"))


def size(text: str) -> int:
    if not 1 <= product(text) < 2**40:
        raise ValueError(f"{text} is not a size")
    return int(product(text))


def as_type(name: str, values: Array) -> Array:
    element = np.dtype(TYPES[name])
    return (values if element.kind == "f" else np.floor(values)).astype(element)


def parse_argument(words: list[str], random: np.random.Generator) -> Argument:
    match words:
        case ["in" | "out" as kind, name, count, low, high] if name in TYPES:
            values = random.uniform(product(low), product(high), size(count))
            return Argument(kind, as_type(name, values))
        case ["out", name, count] if name in TYPES:
            return Argument("out", np.zeros(size(count), TYPES[name]))
        case ["ramp", name, count, step] if name in TYPES:
            return Argument("in", as_type(name, np.arange(size(count)) * product(step)))
        case ["value", name, number] if name in TYPES:
            return Argument("value", as_type(name, np.array([product(number)])))
        case ["scratch", count]:
            return Argument(f"scratch={size(count)}", np.empty(0))
        case ["image", width, height]:
            pixels = random.integers(256, size=4 * size(width) * size(height), dtype=np.uint8)
            return Argument(f"image={size(width)}", pixels)
    raise ValueError("no such line or type; benchmarks/README.md lists them")


def apply_directive(workload: Workload, words: list[str], random: np.random.Generator) -> None:
    match words:
        case ["global", *sizes] if 1 <= len(sizes) <= 3:
            workload.global_size = [size(text) for text in sizes]
        case ["local", *sizes] if 1 <= len(sizes) <= 3:
            workload.local_size = [size(text) for text in sizes]
        case ["options", *options]:
            workload.options = " ".join(options)
        case ["tolerance", number]:
            workload.tolerance = product(number)
        case ["mismatches", number]:
            workload.mismatches = product(number)
        case _:
            workload.arguments.append(parse_argument(words, random))


def load(path: Path) -> Workload:
    workload = Workload(path.read_text(encoding="utf-8-sig"))
    random = np.random.default_rng(1)
    for number, line in enumerate(workload.source.splitlines(), 1):
        try:
            if line.startswith("//:"):
                apply_directive(workload, line[3:].split(), random)
            elif found := re.match(r"// *flops:(.*)", line):
                workload.flops = product(found[1])
            elif found := re.match(r"// *bytes:(.*)", line):
                workload.traffic = product(found[1])
        except ValueError as error:
            raise Failure(f"line {number}, `{line}`: {error}") from None
    if not workload.global_size or not workload.outputs():
        raise Failure("a kernel file needs a `//: global` line and a `//: out` line")
    return workload
