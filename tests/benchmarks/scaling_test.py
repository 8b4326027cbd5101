"""The scaling command. Nothing here depends on a real time."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

BUILD = Path(os.environ["BUILD_FOLDER"])


def scaling(*words: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as no_drivers:
        environment = {**os.environ, "OCL_ICD_VENDORS": no_drivers,
                       "PYTHONPATH": str(Path(__file__).parents[2] / "benchmarks")}
        command = [sys.executable, "-m", "harness.scaling", "--build", str(BUILD), *words]
        return subprocess.run(command, env=environment, text=True, capture_output=True)


class ScalingTest(unittest.TestCase):
    def test_each_kernel_gets_a_table_and_a_curve(self) -> None:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        with tempfile.NamedTemporaryFile(suffix=".svg") as chart:
            run = scaling("--rounds", "1", "--seconds", "0", "--svg", chart.name)
            self.assertEqual(run.returncode, 0, run.stderr)
            self.assertEqual(run.stdout.count("| CPUs | Weft |"), 4)
            self.assertEqual(len(ElementTree.parse(chart.name).findall("{*}polyline")), 4)

    @unittest.skipUnless((BUILD / "benchmarks/simulate").exists(), "a build with a sanitizer")
    def test_a_launch_on_128_cores_has_two_levels(self) -> None:
        run = scaling("--simulate", "pack:2 [numa] l3:8 core:8 pu:1")
        rows = {cells[0]: cells[1:] for line in run.stdout.splitlines()
                if (cells := line.strip("| ").split(" | "))}
        _, _, in_a_row, _, writers, _ = rows["20 µs, a group for each thread"]
        self.assertLessEqual(int(in_a_row), 80)
        self.assertLessEqual(int(writers), 16)
        for name in ("cost rising from 0", "random costs of 1 to 10"):
            self.assertGreaterEqual(float(rows[f"200 µs, {name}"][3].rstrip("%")), 85)
        self.assertIn("hwloc cannot make", scaling("--simulate", "nonsense").stderr)


if __name__ == "__main__":
    unittest.main()
