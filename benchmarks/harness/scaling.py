"""Times a launch and three kernels on one CPU up to all, on this build of Weft and on the other CPU
drivers. Or it runs Weft's scheduler on a simulated machine."""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

from . import Failure, drivers
from .chart import FAINT_INK, GRID, box, document, text
from .measure import Bench, Row
from .workload import load

BENCHMARKS = Path(__file__).resolve().parent.parent
TITLES = {"launch": "Launch cost", "compute": "Compute-bound", "memory": "Memory-bound",
          "uneven": "Uneven"}
COLOURS = ["#2a6fb8", "#c8551b", "#2e8b57", "#8250df", "#9a6700"]
PANEL, PLOT, LEFT, TOP = 240, 170, 50, 100  # pixels

Curves = dict[str, dict[int, float]]  # seconds, by driver and by number of CPUs


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/scaling", description=__doc__)
    add = parser.add_argument
    add("libraries", nargs="*", type=Path, metavar="DRIVER",
        help="a library or an .icd file to time beside the installed drivers")
    add("--simulate", metavar="TOPOLOGY",
        help='a synthetic machine in hwloc\'s notation, such as "pack:2 [numa] l3:8 core:8 pu:1"')
    add("--overlap", default="8", metavar="N",
        help="prefetches and stores that a simulated CPU has under way at once (8)")
    add("--rounds", type=int, default=3, help="processes for each figure (3)")
    add("--seconds", type=float, default=0.2, help="time spent launching in each process (0.2)")
    add("--svg", type=Path, metavar="FILE", help="where the chart goes (scaling.svg in the build)")
    add("--build", type=Path, default=BENCHMARKS.parent / "build", metavar="FOLDER",
        help="a finished build of Weft to measure (build)")
    options = parser.parse_args()
    if options.rounds < 1 or not 0 <= options.seconds <= 60:
        parser.error("--rounds must be at least 1, and --seconds from 0 to 60")
    options.svg = options.svg or options.build / "scaling.svg"
    if not options.svg.parent.is_dir():
        parser.error(f"there is no folder {options.svg.parent}")
    return options


def is_second_on_its_core(cpu: int) -> bool:
    siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
    return siblings.exists() and int(siblings.read_text().replace("-", ",").split(",")[0]) != cpu


def measure(bench: Bench, kernel: str, cpus: list[int], failures: list[str]) -> Curves:
    """Every driver gets the same CPUs, by the affinity mask. PoCL must also be told how many."""
    sizes = {"cpus": len(cpus), "words": min(max(len(cpus), 8), 64) << 22}
    curves: Curves = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = (BENCHMARKS / "kernels" / "scaling" / f"{kernel}.cl").read_text()
        (folder / "kernel.cl").write_text(Template(source).substitute(sizes))
        workload = load(folder / "kernel.cl")
        drivers.write_inputs(workload, folder)
        for count in sorted({len(cpus), *(2**i for i in range(len(cpus).bit_length()))}):
            print(f"{kernel} on {count} of {len(cpus)} CPUs", file=sys.stderr)
            os.sched_setaffinity(0, cpus[:count])
            os.environ.update(POCL_MAX_PTHREAD_COUNT=str(count), POCL_CPU_MAX_CU_COUNT=str(count))
            row = Row(kernel)
            bench.time_drivers(workload, folder, row)
            failures += [f"{kernel} failed with {count} CPUs {why}" for why in row.failures]
            for driver, timing in row.timings.items():
                curves.setdefault(driver, {})[count] = timing.launch
    return {driver: curve for driver, curve in curves.items() if 1 in curve}


def table(kernel: str, curves: Curves) -> str:
    def cell(curve: dict[int, float], count: int) -> str:
        if count not in curve:
            return "failed"
        speedup = "" if kernel == "launch" else f" ({curve[1] / curve[count]:.2f}x)"
        return f"{curve[count] * 1e6:.1f}{speedup}"

    rows = [["CPUs", *curves], ["---"] * (len(curves) + 1)]
    rows += [[str(count), *(cell(curve, count) for curve in curves.values())]
             for count in sorted({count for curve in curves.values() for count in curve})]
    heading = f"{TITLES[kernel]}, µs" + ("" if kernel == "launch" else " (speed-up over one CPU)")
    return "\n".join([heading, "", *(f"| {' | '.join(row)} |" for row in rows), ""])


def panel(left: int, kernel: str, curves: Curves, colours: dict[str, str]) -> list[str]:
    """Both axes are logarithmic, so a perfect speed-up is the diagonal."""
    points = {driver: {count: time * 1e6 if kernel == "launch" else curve[1] / time
                       for count, time in curve.items()} for driver, curve in curves.items()}
    counts = sorted({1, 2, *(count for curve in points.values() for count in curve)})
    values = [1.0, *(value for curve in points.values() for value in curve.values())]
    lowest = math.floor(math.log2(min(values)) + 0.1)
    highest = math.ceil(math.log2(max(*values, 2 if kernel == "launch" else counts[-1])) - 0.1)

    def x(count: int) -> float:
        return left + PLOT * math.log2(count) / math.log2(counts[-1])

    def y(value: float) -> float:
        return round(TOP + PLOT * (highest - math.log2(value)) / (highest - lowest), 1)

    faint = f"fill:{FAINT_INK}"
    unit = "µs" if kernel == "launch" else "speed-up"
    shapes = [text(left, TOP - 16, f"{TITLES[kernel]}, {unit}"),
              text(left + PLOT / 2, TOP + PLOT + 38, "CPUs", "middle", faint)]
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        shapes += [box(left, y(tick), PLOT, 1, GRID),
                   text(left - 8, y(tick) + 4, f"{tick:g}", "end", faint)]
    shapes += [text(x(count), TOP + PLOT + 22, str(count), "middle", faint)
               for count in counts[::-2 if len(counts) > 6 else 1]]
    for driver, curve in points.items():
        line = " ".join(f"{x(count):.1f},{y(value)}" for count, value in curve.items())
        shapes.append(f'<polyline points="{line}" fill="none" stroke="{colours[driver]}" '
                      'stroke-width="2"/>')
        shapes += [box(x(count) - 3, y(value) - 3, 6, 6, colours[driver])
                   for count, value in curve.items()]
    return shapes


def chart(results: dict[str, Curves], found: list[drivers.Driver]) -> str:
    colours = {driver.name: COLOURS[i % len(COLOURS)] for i, driver in enumerate(found)}
    shapes = [text(16, 26, f"Scaling on {found[0].device}",
                   style="font-size:16px;font-weight:bold")]
    for i, (name, colour) in enumerate(colours.items()):
        shapes += [box(16 + 130 * i, 42, 10, 10, colour), text(32 + 130 * i, 51, name)]
    for i, (kernel, curves) in enumerate(results.items()):
        shapes += panel(LEFT + i * PANEL, kernel, curves, colours)
    return document(PANEL * len(results) + 10, TOP + PLOT + 50, shapes)


def main() -> None:
    options = parse_options()
    programs = options.build.resolve() / "benchmarks"
    if options.simulate is not None:
        sys.exit(subprocess.call([programs / "simulate", options.simulate, options.overlap]))
    named = [options.build / "libweft.so", *options.libraries]
    found = drivers.find(programs / "time_launch", named)
    bench = Bench(programs, found, options.rounds, options.seconds)
    cpus = sorted(os.sched_getaffinity(0), key=lambda cpu: (is_second_on_its_core(cpu), cpu))
    failures: list[str] = []
    results = {kernel: measure(bench, kernel, cpus, failures) for kernel in TITLES}
    print(f"{len(cpus)} CPUs of {found[0].device}\n")
    print("\n".join(table(kernel, curves) for kernel, curves in results.items()))
    options.svg.write_text(chart(results, found), encoding="utf-8")
    print(f"The chart is in {options.svg}.")
    if failures:
        sys.exit("\n".join(failures))


try:
    main()
except (Failure, OSError) as error:
    sys.exit(f"benchmarks/scaling: {error}")
