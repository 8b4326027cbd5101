"""Times kernels on this build of Weft and on the other CPU drivers, and compares their results."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from . import Failure, chart, drivers
from .measure import Bench
from .report import Report, markdown

BENCHMARKS = Path(__file__).resolve().parent.parent
BEYOND_THE_CACHES = 1 << 30  # bytes


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    add = parser.add_argument
    add("libraries", nargs="*", type=Path, metavar="DRIVER",
        help="a library or an .icd file to time beside the installed drivers")
    add("--kernels", type=Path, default=BENCHMARKS / "kernels", metavar="FOLDER",
        help="the folder of kernel files (benchmarks/kernels)")
    add("--only", nargs="+", metavar="NAME", help="run these kernels alone")
    add("--rounds", type=int, default=3, help="processes for each kernel and driver (3)")
    add("--seconds", type=float, default=0.3, help="time spent launching in each process (0.3)")
    add("--spirv", choices=["0", "2"], metavar="LEVEL",
        help="compare only with Weft itself, given SPIR-V that Clang makes at -O0 or -O2")
    add("--json", type=Path, metavar="FILE", help="also write every figure as JSON")
    add("--svg", type=Path, metavar="FILE", help="also draw the speed-ups as a bar chart")
    add("--build", type=Path, default=BENCHMARKS.parent / "build", metavar="FOLDER",
        help="a finished build of Weft to measure (build)")
    options = parser.parse_args()
    if options.rounds < 1 or not 0 <= options.seconds <= 60:
        parser.error("--rounds must be at least 1, and --seconds from 0 to 60")
    for path in (options.json, options.svg):
        if path and not path.parent.is_dir():
            parser.error(f"there is no folder {path.parent}")
    return options


def kernel_files(folder: Path, only: list[str] | None) -> list[Path]:
    files = {path.stem: path for path in sorted(folder.glob("*.cl"))}
    if not files:
        raise Failure(f"{folder} has no .cl files")
    if unknown := set(only or []) - set(files):
        raise Failure(f"{folder} has no kernel {', '.join(sorted(unknown))}")
    return [path for name, path in files.items() if not only or name in only]


def measure_all(options: argparse.Namespace) -> Report:
    files = kernel_files(options.kernels, options.only)
    programs = options.build.resolve() / "benchmarks"
    named = [options.build / "libweft.so", *options.libraries]
    found = drivers.find(programs / "time_launch", named)
    if options.spirv:
        found = [found[0], drivers.from_spirv(found[0], options.spirv)]
    if options.svg and len(found) == 1:
        raise Failure("a chart needs a second driver, and none is installed or named")
    bench = Bench(programs, found, options.rounds, options.seconds)
    report = Report(len(os.sched_getaffinity(0)), bench.peak(), bench.peak(BEYOND_THE_CACHES),
                    found, rows=[])
    for number, path in enumerate(files, 1):
        print(f"{number}/{len(files)} {path.stem}", file=sys.stderr)
        report.rows.append(bench.measure(path, report.peak_flops))
    return report


def main() -> None:
    options = parse_options()
    report = measure_all(options)
    print(markdown(report))
    speedups = report.speedups("launch")
    if options.json:
        figures = {**asdict(report), "speedups": speedups}
        options.json.write_text(json.dumps(figures, indent=2) + "\n")
    if options.svg and speedups:
        options.svg.write_text(chart.svg(report), encoding="utf-8")
    failures = [f"{row.kernel} failed {why}" for row in report.rows for why in row.failures]
    if failures:
        sys.exit("\n".join(failures))


try:
    main()
except (Failure, OSError) as error:
    sys.exit(f"benchmarks/run: {error}")
