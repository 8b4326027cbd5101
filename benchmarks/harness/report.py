"""The figures of a whole run, and their Markdown form."""

from dataclasses import dataclass
from statistics import geometric_mean

from .drivers import Driver
from .measure import Row

UNITS = {"compute": "GFLOP/s", "memory": "GB/s"}


@dataclass
class Report:
    cpus: int
    peak_flops: float
    memory_bandwidth: float  # bytes a second
    drivers: list[Driver]  # this build comes first
    rows: list[Row]

    def machine(self) -> str:
        return f"{self.drivers[0].device}, {self.cpus} CPUs"

    def speedups(self, what: str) -> dict[str, float]:
        """By kernel, the best other driver's "launch" or "build" time over this build's."""
        ratios = {}
        for row in self.rows:
            times = {name: getattr(timing, what) for name, timing in row.timings.items()}
            ours = times.pop(self.drivers[0].name, None)
            if ours and times:
                ratios[row.kernel] = min(times.values()) / ours
        return ratios


def table(heading: list[str], lines: list[list[str]]) -> str:
    """The first column is text and the others are figures."""
    widths = [max(4, *map(len, column)) for column in zip(heading, *lines)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    padded = ([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
              for name, *figures in (heading, rule, *lines))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)


def times_table(report: Report) -> str:
    names = [driver.name for driver in report.drivers]
    speedups = report.speedups("launch")
    lines = [[row.kernel,
              *(f"{row.timings[name].launch * 1e3:.2f}" if name in row.timings else "failed"
                for name in names),
              f"{speedups[row.kernel]:.2f}x" if row.kernel in speedups else "-"]
             for row in report.rows]
    return table(["kernel", *(f"{name}, ms" for name in names), "speed-up"], lines)


def limits_table(report: Report) -> str:
    lines = []
    for row in report.rows:
        timing = row.timings.get(report.drivers[0].name)
        if row.bound and timing:
            rate, unit = row.bound.work / timing.launch, UNITS[row.bound.resource]
            lines.append([row.kernel, row.bound.resource, f"{rate / 1e9:.1f} {unit}",
                          f"{row.bound.peak / 1e9:.1f} {unit}", f"{rate / row.bound.peak:.0%}"])
    lines.sort(key=lambda line: line[1])
    heading = ["kernel", "bound by", report.drivers[0].name, "limit", "share"]
    return table(heading, lines) if lines else ""


def summary(report: Report) -> str:
    launches, builds = report.speedups("launch"), report.speedups("build")
    if not launches:
        return "No other driver gave a result, so nothing was compared."
    return (f"Speed-up over the fastest other driver of each row, as a geometric mean of "
            f"{len(launches)}: {geometric_mean(launches.values()):.2f}x to run "
            f"(least {min(launches.values()):.2f}x), "
            f"{geometric_mean(builds.values()):.2f}x to build on an empty cache.")


def markdown(report: Report) -> str:
    versions = ", ".join(f"{driver.name} {driver.version}" for driver in report.drivers)
    setting = (f"{report.machine()}: {report.peak_flops / 1e9:.0f} GFLOP/s in single precision, "
               f"{report.memory_bandwidth / 1e9:.0f} GB/s to main memory.\nDrivers: {versions}.")
    parts = [setting, times_table(report), summary(report), limits_table(report)]
    return "\n\n".join(part for part in parts if part)
