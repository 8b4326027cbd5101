"""The benchmark command, with Weft as its own rival. Nothing here depends on a time."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from harness import Failure, drivers
from harness.measure import check_agreement
from harness.workload import Workload, load

BUILD = Path(os.environ["BUILD_FOLDER"])

ACCUMULATE = """// bytes: 12*64
//: global 8*8
//: local 8
//: options -DBIAS=7
//: out int 64 100 101
//: ramp int 64 3
//: scratch 32
//: value int -2
kernel void run(global int *sum, global const int *ramp, local int *tile, int factor)
{
    tile[get_local_id(0)] = ramp[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum[get_global_id(0)] += factor * tile[get_local_id(0) ^ 1] + BIAS;
}
"""


class HarnessTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space ")))
        self.kernel = self.folder / "a&b.cl"
        self.kernel.write_text(ACCUMULATE, encoding="utf-8-sig", newline="\r\n")

    def test_every_launch_starts_from_the_described_arguments(self) -> None:
        host = BUILD / "benchmarks/time_launch"
        weft = drivers.identify(host, BUILD / "libweft.so")
        self.assertEqual(weft.name, "Weft")
        workload = load(self.kernel)
        drivers.write_inputs(workload, self.folder)
        drivers.launch(host, weft, workload, self.folder, seconds=0)
        self.assertEqual(drivers.read_outputs(workload, self.folder)[0].tolist(),
                         [100 - 2 * 3 * (i ^ 1) + 7 for i in range(64)])

    def test_results_must_agree(self) -> None:
        workload = Workload("", tolerance=1e-3)
        expected = {0: np.array([1.0, 0.0]), 1: np.array([5000, 6000])}
        check_agreement(workload, {0: np.array([1.001, 1e-4])}, "Weft", expected)
        for wrong in ({0: np.array([1.01, 0])}, {0: np.array([1, np.nan])},
                      {1: np.array([5000, 6001])}):
            with self.assertRaisesRegex(Failure, "1 of the 2 values"):
                check_agreement(workload, wrong, "Weft", expected)

    def test_a_run_reports_good_kernels_and_names_the_faults_of_others(self) -> None:
        (self.folder / "idle.cl").write_text(ACCUMULATE.replace("+= factor", "+= 0 * factor")
                                             .replace("BIAS=7", "BIAS=0"))
        (self.folder / "typo.cl").write_text(ACCUMULATE.replace("ramp int", "ramp itn"))
        run = subprocess.run(
            [sys.executable, "-m", "harness", str(BUILD / "libweft.so"), "--build", str(BUILD),
             "--kernels=.", "--rounds=1", "--seconds=0", "--json=run.json", "--svg=run.svg"],
            cwd=self.folder, env={**os.environ, "OCL_ICD_VENDORS": str(self.folder)},
            capture_output=True, text=True)
        self.assertEqual(run.returncode, 1)
        self.assertIn("idle failed on Weft: the kernel left argument 0 as it was", run.stderr)
        self.assertIn("typo failed in its file: line 6", run.stderr)
        self.assertRegex(run.stdout, r"\| a&b +\| +memory \|")
        figures = json.loads((self.folder / "run.json").read_text())
        self.assertEqual([driver["name"] for driver in figures["drivers"]], ["Weft", "Weft 2"])
        self.assertEqual(list(figures["speedups"]), ["a&b"])
        self.assertIn("a&b", ElementTree.parse(self.folder / "run.svg").getroot().itertext())


if __name__ == "__main__":
    unittest.main()
