"""One kernel on every driver, with results compared, and the machine's limits for it."""

import os
import statistics
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from . import Failure, drivers
from .drivers import Driver, Timing
from .workload import Array, Workload, load


@dataclass
class Bound:
    resource: str  # "compute" or "memory"
    work: float  # flops or bytes in one launch
    peak: float  # flops or bytes a second


@dataclass
class Row:
    kernel: str
    timings: dict[str, Timing] = field(default_factory=dict)  # of the drivers that did not fail
    bound: Bound | None = None
    failures: list[str] = field(default_factory=list)


def check_agreement(workload: Workload, results: dict[int, Array], other: str,
                    expected: dict[int, Array]) -> None:
    for i, values in results.items():
        different = workload.count_differences(expected[i], values)
        if different > workload.mismatches * values.size:
            raise Failure(f"{different} of the {values.size} values of argument {i} "
                          f"differ from {other}'s")


@dataclass
class Bench:
    programs: Path  # the folder of time_launch and machine_limits
    drivers: list[Driver]
    rounds: int
    seconds: float  # of launches in each round

    def peak(self, *footprint: int) -> float:
        """Bytes a second in a working set of that size; with no size, flops a second."""
        command = [self.programs / "machine_limits", 3 * self.seconds, *footprint]
        environment = {**os.environ, "OMP_PROC_BIND": "true"}
        return float(subprocess.check_output(list(map(str, command)), env=environment))

    def bound(self, workload: Workload, peak_flops: float) -> Bound | None:
        """Of the resources whose use the kernel states, the one that it needs for longer."""
        bounds = []
        if workload.flops:
            bounds.append(Bound("compute", workload.flops, peak_flops))
        if workload.traffic:
            bounds.append(Bound("memory", workload.traffic, self.peak(workload.footprint())))
        return max(bounds, key=lambda bound: bound.work / bound.peak) if bounds else None

    def time_drivers(self, workload: Workload, folder: Path, row: Row) -> None:
        """The drivers take turns, so that a slow spell of the machine falls on all of them."""
        samples: dict[str, list[Timing]] = {driver.name: [] for driver in self.drivers}
        reference: tuple[str, dict[int, Array]] | None = None
        for driver in self.drivers * self.rounds:
            if driver.name not in samples:
                continue
            try:
                samples[driver.name].append(drivers.launch(
                    self.programs / "time_launch", driver, workload, folder, self.seconds))
                results = drivers.read_outputs(workload, folder)
                reference = reference or (driver.name, results)
                check_agreement(workload, results, *reference)
            except Failure as failure:
                row.failures.append(f"on {driver.name}: {failure}")
                del samples[driver.name]
        for name, timings in samples.items():
            row.timings[name] = Timing(statistics.median(timing.launch for timing in timings),
                                       statistics.median(timing.build for timing in timings))

    def measure(self, path: Path, peak_flops: float) -> Row:
        try:
            workload = load(path)
        except (Failure, UnicodeError) as failure:
            return Row(path.stem, failures=[f"in its file: {failure}"])
        row = Row(path.stem, bound=self.bound(workload, peak_flops))
        with tempfile.TemporaryDirectory() as folder:
            drivers.write_inputs(workload, Path(folder))
            self.time_drivers(workload, Path(folder), row)
        return row
