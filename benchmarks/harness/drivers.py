"""Finding OpenCL drivers, and running a workload on one of them in a process of its own."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from . import Failure
from .workload import Array, Workload

TIMEOUT_SECONDS = 120
# Any of these would show the loader more drivers, or a driver a warm cache.
HIDDEN_VARIABLES = {"OCL_ICD_FILENAMES", "POCL_CACHE_DIR", "WEFT_CACHE_DIR"}
SHORT_NAMES = {"Portable Computing Language": "PoCL", "Intel(R) OpenCL": "Intel"}


@dataclass
class Driver:
    name: str
    version: str
    device: str
    library: str
    spirv_level: str | None = None  # Clang's -O level, if kernels reach it as SPIR-V


@dataclass
class Timing:
    launch: float  # seconds
    build: float  # seconds, on an empty cache


def run_host(host: Path, library: str, words: list[str], folder: Path | None = None) -> str:
    """What time_launch prints when `library` is the only driver and has an empty cache."""
    with tempfile.TemporaryDirectory() as private:
        Path(private, "only.icd").write_text(library + "\n")
        environment = {k: v for k, v in os.environ.items() if k not in HIDDEN_VARIABLES}
        environment.update(OCL_ICD_VENDORS=private, XDG_CACHE_HOME=private)
        try:
            process = subprocess.run([str(host), *words], cwd=folder, env=environment, text=True,
                                     capture_output=True, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure(f"still running after {TIMEOUT_SECONDS} s") from None
    if process.returncode < 0:
        raise Failure(f"ended by signal {-process.returncode}")
    if process.returncode > 0:
        raise Failure(process.stderr.strip())
    return process.stdout


def identify(host: Path, path: Path) -> Driver:
    """`path` is a library, or an .icd file that names one."""
    library = path.read_text().strip() if path.suffix == ".icd" else str(path.resolve())
    try:
        name, version, device = map(str.strip, run_host(host, library, []).splitlines())
    except Failure as failure:
        raise Failure(f"{path}: {failure}") from None
    return Driver(SHORT_NAMES.get(name, name), version, device, library)


def find(host: Path, named: list[Path]) -> list[Driver]:
    """The named drivers, all of which must work, then the installed ones that have a CPU."""
    drivers = [identify(host, path) for path in named]
    vendors = Path(os.environ.get("OCL_ICD_VENDORS") or "/etc/OpenCL/vendors")
    for path in sorted(vendors.glob("*.icd")):
        try:
            installed = identify(host, path)
        except Failure as failure:
            print(f"Skipping {failure}", file=sys.stderr)
            continue
        if all(installed.library != driver.library for driver in drivers):
            drivers.append(installed)
    names = [driver.name for driver in drivers]
    for i, driver in enumerate(drivers):
        if earlier := names[:i].count(driver.name):
            driver.name += f" {earlier + 1}"
    return drivers


def from_spirv(driver: Driver, level: str) -> Driver:
    return replace(driver, name=f"{driver.name} from SPIR-V", spirv_level=level)


def write_spirv(workload: Workload, folder: Path, level: str) -> None:
    command = ["clang-22", "--target=spirv64v1.2", f"-O{level}", *shlex.split(workload.options),
               "-c", "kernel.cl", "-o", "kernel.spv"]
    process = subprocess.run(command, cwd=folder, text=True, capture_output=True)
    if process.returncode:
        raise Failure(f"Clang made no SPIR-V: {process.stderr.strip()[:300]}")


def write_inputs(workload: Workload, folder: Path) -> None:
    (folder / "kernel.cl").write_text(workload.source, encoding="utf-8")
    for i, argument in enumerate(workload.arguments):
        argument.contents.tofile(folder / f"{i}.in")


def launch(host: Path, driver: Driver, workload: Workload, folder: Path, seconds: float) -> Timing:
    """Times the workload whose inputs are in `folder`, and leaves its outputs there."""
    ranges = [" ".join(map(str, sizes)) for sizes in (workload.global_size, workload.local_size)]
    if driver.spirv_level and not (folder / "kernel.spv").exists():
        write_spirv(workload, folder, driver.spirv_level)
    program = "kernel.spv" if driver.spirv_level else "kernel.cl"
    kinds = [each.kind for each in workload.arguments]
    words = [str(seconds), workload.options, *ranges, program, *kinds]
    times = json.loads(run_host(host, driver.library, words, folder))
    first, *later = times["launches"]
    # Other processes only ever add time, so a low quantile is steadier than the median.
    steady = statistics.quantiles(later, n=4, method="inclusive")[0]
    return Timing(steady, times["build"] + max(first - steady, 0))


def read_outputs(workload: Workload, folder: Path) -> dict[int, Array]:
    results = {}
    for i, initial in workload.outputs().items():
        results[i] = np.fromfile(folder / f"{i}.out", initial.dtype)
        if np.array_equal(results[i], initial):
            raise Failure(f"the kernel left argument {i} as it was")
    return results
