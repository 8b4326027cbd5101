#!/usr/bin/env python3
"""Writes the cost model's numbers for each family of CPUs, from LLVM's scheduling models.

Each operation is compiled by llc for one CPU of the family, and llvm-mca says what its
instructions take. Run it from the top folder after adding an operation or a family."""

import re
import subprocess
from pathlib import Path

OUTPUT = Path("kernels/compiler/backend/target/costs.c")
X86 = "-mtriple=x86_64-unknown-linux-gnu"
ARM = "-mtriple=aarch64-unknown-linux-gnu"
# Name: triple, CPU, and 32-bit lanes in a register.
FAMILIES = {
    "amd_avx2": (X86, "znver3", 8),
    "amd_avx512": (X86, "znver4", 16),
    "intel_avx2": (X86, "skylake", 8),
    "intel_avx512": (X86, "skylake-avx512", 16),
    "neon": (ARM, "neoverse-v2", 4),
    "sve256": (ARM, "neoverse-v1", 8),
    "sve512": (ARM, "a64fx", 16),
}
# Kernels mix sums and products, for which some CPUs have separate units. So both are measured.
COUNTS = {"real": 2}
# Some models count a gather as one load, but these CPUs do at most 3 loads or 2 stores a cycle.
LEAST_LANE_CYCLES = {"gather": 0.33, "scatter": 0.5}
# As target/x86.c tunes them.
X86_FEATURES = "-mattr=+fast-gather,-prefer-256-bit,-sse4a"
HEADING = """\
/* Written by scripts/costs.py, from LLVM's scheduling models. The rows of a family are:
 *
 *   scalar  integer, multiply, real, real_divide, root, load, store
 *   vector  the same
 *   others  divide, long_multiply, shuffle, masked_load, masked_store,
 *           gather, scatter, lane_loads, lane_stores */
#include "kernels/compiler/backend/target/costs.h"

/* clang-format off */
"""


def function(result: str, parameters: str, body: str) -> str:
    ending = "ret void" if result == "void" else f"ret {result} %r"
    return f"define {result} @f({parameters}) {{\n{body}\n{ending}\n}}"


def binary(name: str, kind: str) -> str:
    return function(kind, f"{kind} %a, {kind} %b", f"%r = {name} {kind} %a, %b")


def arithmetic(whole: str, real: str) -> dict[str, str]:
    return {
        "integer": binary("xor", whole),
        "multiply": binary("mul", whole),
        "real": function(real, f"{real} %a, {real} %b",
                         f"%p = fmul {real} %a, %b\n%r = fadd {real} %p, %b"),
        "real_divide": binary("fdiv", real),
        "root": function(real, f"{real} %a", f"%r = call {real} @llvm.sqrt({real} %a)"),
        "load": function(real, "ptr %p", f"%r = load {real}, ptr %p"),
        "store": function("void", f"ptr %p, {real} %a", f"store {real} %a, ptr %p"),
    }


def by_lane(lanes: int, stores: bool) -> str:
    """As the widener spells a gather or a scatter where the CPU's own is slow or missing."""
    real, lines = f"<{lanes} x float>", []
    for i in range(lanes):
        lines += [f"%w{i} = extractelement <{lanes // 2} x i64> %o, i64 {i // 2}",
                  f"%s{i} = shl i64 %w{i}, {32 - i % 2 * 32}", f"%o{i} = ashr i64 %s{i}, 32",
                  f"%p{i} = getelementptr i8, ptr %p, i64 %o{i}"]
        last = f"%r{i - 1}" if i else "poison"
        lines += ([f"%v{i} = extractelement {real} %a, i64 {i}", f"store float %v{i}, ptr %p{i}"]
                  if stores else
                  [f"%v{i} = load float, ptr %p{i}",
                   f"%r{i if i + 1 < lanes else ''} = insertelement {real} {last}, float %v{i}, "
                   f"i64 {i}"])
    return function("void" if stores else real, f"ptr %p, <{lanes // 2} x i64> %o, {real} %a",
                    "\n".join(lines))


def vector_operations(lanes: int) -> dict[str, str]:
    whole, real, flags = (f"<{lanes} x {kind}>" for kind in ("i32", "float", "i1"))
    places, every = f"<{lanes} x ptr>", f"{flags} splat (i1 true)"
    masked = f"ptr %p, {whole} %o, {real} %a"
    mask = f"%m = icmp slt {whole} %o, zeroinitializer\n"
    spread = f"%q = getelementptr i8, ptr %p, {whole} %o\n"
    zipped = ", ".join(f"i32 {i // 2 % 2 + i // 4 * 4 + i % 2 * lanes}" for i in range(lanes))
    return {
        "long_multiply": binary("mul", f"<{lanes // 2} x i64>"),
        "shuffle": function(real, f"{real} %a, {real} %b",
                            f"%r = shufflevector {real} %a, {real} %b, {whole} <{zipped}>"),
        "masked_load": function(real, masked, mask + f"%r = call {real} @llvm.masked.load("
                                f"ptr %p, {flags} %m, {real} zeroinitializer)"),
        "masked_store": function("void", masked, mask + "call void @llvm.masked.store("
                                 f"{real} %a, ptr %p, {flags} %m)"),
        "gather": function(real, masked, spread + f"%r = call {real} @llvm.masked.gather("
                           f"{places} %q, {every}, {real} poison)"),
        "scatter": function("void", masked, spread + "call void @llvm.masked.scatter("
                            f"{real} %a, {places} %q, {every})"),
        "lane_loads": by_lane(lanes, stores=False),
        "lane_stores": by_lane(lanes, stores=True),
    }


def for_sve(source: str, lanes: int) -> str:
    """Only scalable types are passed in SVE's registers. Shuffles are as Weft splits them."""
    if "shufflevector" in source:
        whole = f"<{lanes} x i32>"
        lookups = "".join(f"%{x}2 = call {whole} @llvm.aarch64.sve.tbl({whole} %{x}, {whole} %i)\n"
                          for x in "ab")
        source = function(whole, f"{whole} %a, {whole} %b, {whole} %i, <{lanes} x i1> %m",
                          lookups + f"%r = select <{lanes} x i1> %m, {whole} %a2, {whole} %b2")
    scale = lanes // 4
    source = re.sub(r"<(\d+) x ", lambda match: f"<vscale x {int(match[1]) // scale} x ", source)
    return source.replace(") {", f") vscale_range({scale},{scale}) {{", 1)


def run(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def measure(triple: str, cpu: str, source: str, count: int, least: float) -> str:
    """Throughput is the block's own figure. Latency is one pass through it, less an empty one."""
    target = [triple, f"-mcpu={cpu}"]
    assembly = run(["llc-22", *target, *[X86_FEATURES] * (triple == X86)], source)
    code = [line for line in assembly.splitlines()
            if re.match(r"\t(?!\.|ret|ptrue|vzeroupper|push|pop|movl\t%e.., %eax)", line)]
    report = run(["llvm-mca-22", *target, "-iterations=1"], "\n".join(code))
    throughput, cycles = (float(re.findall(rf"{name}: *([\d.]+)", report)[0])
                          for name in ("Block RThroughput", "Total Cycles"))
    return f"{{{max(throughput / count, least):g}, {(cycles - 3) / count:g}}}"


def main() -> None:
    text = HEADING
    for family, (triple, cpu, lanes) in FAMILIES.items():
        def row(operations: dict[str, str]) -> list[str]:
            if family.startswith("sve"):
                operations = {name: for_sve(source, lanes) for name, source in operations.items()}
            return [measure(triple, cpu, source, COUNTS.get(name, 1),
                            lanes * LEAST_LANE_CYCLES.get(name, 0))
                    for name, source in operations.items()]
        vector = row(arithmetic(f"<{lanes} x i32>", f"<{lanes} x float>"))
        others = row({"divide": binary("udiv", "i32")} | vector_operations(lanes))
        text += (f"const struct costs {family}_costs = {{ /* {cpu} */\n"
                 f"    {{{', '.join(row(arithmetic('i32', 'float')))}}},\n"
                 f"    {{{', '.join(vector)}}},\n"
                 f"    {', '.join(others[:5])},\n    {', '.join(others[5:])}}};\n")
    OUTPUT.write_text(text)


if __name__ == "__main__":
    main()
