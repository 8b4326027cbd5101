#!/usr/bin/env python3
"""Checks what `.ci/run macos` has built, since none of it can run: the kernels that weft-opt-macos
links, and the driver. Run it from the top folder."""

import hashlib
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

OPT = ["build/bin/weft-opt-macos", "--cpu", "apple-m1", "--link", "--object"]
SYSTEM = "/usr/lib/libSystem.B.dylib"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def listing(option: str, file: Path) -> str:
    return output_of("llvm-objdump-22", "--macho", option, file)


def exports(file: Path) -> set[str]:
    return set(re.findall(r"^0x\w+ +(\w+)", listing("--exports-trie", file), re.MULTILINE))


def imports(file: Path) -> set[str]:
    return set(output_of("llvm-nm-22", "--undefined-only", file).split())


def symbols_of(stub: str) -> set[str]:
    return set(re.findall(r"(?<![\w$])_[\w$]+", Path(stub).read_text()))


class MachO(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.library = self.folder / "k.dylib"

    def link(self, expression: str, *options: str) -> None:
        source = self.folder / "k.cl"
        source.write_text("kernel void k(global float *out, double y) { int i = get_global_id(0);"
                          f"float x = out[i]; out[i] = {expression}; }}")
        output_of(*OPT, self.library, *options, source)

    def assert_is_signed(self, file: Path) -> None:
        """The ad-hoc signature is a code directory, with a hash of each page before it."""
        found = re.search(r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)",
                          listing("--private-headers", file))
        assert found
        contents, start = file.read_bytes(), int(found[1])
        magic, _, count, kind, offset = struct.unpack_from(">5I", contents, start)
        self.assertEqual((magic, count, kind), (0xFADE0CC0, 1, 0))
        directory = contents[start + offset:]
        magic, _, _, flags, first, _, _, pages, end = struct.unpack_from(">9I", directory)
        size = 1 << directory[39]
        self.assertEqual((magic, flags & 2, end, pages), (0xFADE0C02, 2, start, -(-start // size)))
        hashes = b"".join(hashlib.sha256(contents[at:min(at + size, end)]).digest()
                          for at in range(0, end, size))
        self.assertEqual(directory[first:first + len(hashes)], hashes)

    def assert_is_sound(self, file: Path, exported: set[str]) -> None:
        self.assertRegex(listing("--private-header", file), r"ARM64 .* DYLIB .*NOUNDEFS.*TWOLEVEL")
        libraries = re.findall(r"^\t(\S+)", listing("--dylibs-used", file), re.MULTILINE)
        self.assertEqual(libraries[1:], [SYSTEM])  # the first is its own name
        self.assertEqual(exports(file), exported)
        self.assert_is_signed(file)

    def test_a_kernel_imports_just_what_it_calls(self) -> None:
        cases = {"x + 1": set(), "sin(x) + tgamma(y)": {"_sinf", "_tgamma"},
                 "lgamma(x)": {"_lgammaf_r"}, "x * 1.5L + (long long)y / (long long)x": set()}
        for expression, wanted in cases.items():
            with self.subTest(expression):
                self.link(expression)
                self.assert_is_sound(self.library, {"_weft_code"})
                self.assertEqual(imports(self.library), wanted)

    def test_checked_and_debugged_kernels_link(self) -> None:
        for flags in "all-checks", "debug,unoptimized":
            self.link("x / y", "--flags", flags)
            self.assert_is_sound(self.library, {"_weft_code"})

    def test_the_trap_kernels_link(self) -> None:
        folder = "tests/vectorizer/kernels"
        options = ["-w", "-cl-std=CL3.0", f"-I{folder}"]
        output_of(*OPT, self.library, f"{folder}/traps.cl", "--", *options)
        self.assert_is_sound(self.library, {"_weft_code"})

    def test_a_function_of_another_type_is_refused(self) -> None:
        """The system's sinl takes a double."""
        with self.assertRaises(subprocess.CalledProcessError):
            self.link("__builtin_sinl(x)")

    def test_the_system_has_all_that_kernels_may_import(self) -> None:
        allowed = symbols_of("kernels/compiler/link/libSystem.tbd")
        self.assertIn("_sinf", allowed)
        self.assertEqual(allowed - symbols_of("build/macos/sysroot/usr/lib/libSystem.tbd"), set())

    def test_the_driver(self) -> None:
        self.assert_is_sound(Path("build/macos/weft/libweft.dylib"), {
            "_clGetExtensionFunctionAddress", "_clGetPlatformInfo", "_clIcdGetPlatformIDsKHR"})


if __name__ == "__main__":
    unittest.main()
