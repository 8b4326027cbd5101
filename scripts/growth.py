#!/usr/bin/env python3
"""Measures how CPU time and peak memory grow with a program's input: each case runs at one size
and at ten times that. The figures cover the host and its compilers. Run it through `weft run`."""

import ctypes
import os
import random
import sys
import tempfile
import traceback
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
CL_PLATFORM_NAME = 0x0902
CL_DEVICE_TYPE_CPU = c_uint64(2)
CL_MEM_READ_WRITE = c_uint64(1)
opencl = ctypes.CDLL("libOpenCL.so.1")


def call(name: str, *arguments: object) -> None:
    if status := getattr(opencl, name)(*arguments):
        raise RuntimeError(f"{name} gave {status}")


def create(name: str, *arguments: object) -> c_void_p:
    function, status = getattr(opencl, name), c_int()
    function.restype = c_void_p
    if not (made := function(*arguments, byref(status))):
        raise RuntimeError(f"{name} gave {status.value}")
    return c_void_p(made)


def run(*sources: str, launched: int = 1, items: int = 1024) -> None:
    """Builds each source, and launches its first kernels: k0, k1 and so on."""
    platform, device, name = c_void_p(), c_void_p(), ctypes.create_string_buffer(256)
    call("clGetPlatformIDs", 1, byref(platform), None)
    call("clGetPlatformInfo", platform, CL_PLATFORM_NAME, c_size_t(len(name)), name, None)
    if name.value != b"Weft":
        raise RuntimeError("the first platform is not Weft")
    call("clGetDeviceIDs", platform, CL_DEVICE_TYPE_CPU, 1, byref(device), None)
    context = create("clCreateContext", None, 1, byref(device), None, None)
    queue = create("clCreateCommandQueueWithProperties", context, device, None)
    out = create("clCreateBuffer", context, CL_MEM_READ_WRITE, c_size_t(1 << 20), None)
    for source in sources:
        text = c_char_p(source.encode())
        program = create("clCreateProgramWithSource", context, 1, byref(text), None)
        call("clBuildProgram", program, 0, None, None, None, None)
        for i in range(launched):
            kernel = create("clCreateKernel", program, f"k{i}".encode())
            call("clSetKernelArg", kernel, 0, c_size_t(ctypes.sizeof(out)), byref(out))
            call("clEnqueueNDRangeKernel", queue, kernel, 1, None, byref(c_size_t(items)), None,
                 0, None, None)
        call("clFinish", queue)


def kernel(body: str, number: int = 0) -> str:
    return (f"kernel void k{number}(global int *out) {{ int i = get_global_id(0), x = i;\n"
            f"{body}\nout[i % 1024] = x; }}\n")


def kernels(count: int) -> str:
    return "".join(kernel(f"x = x * {n} + out[i];", n) for n in range(count))


def source_kib(size: int) -> None:
    body = "".join(f"    x = (x ^ x >> {n + 1}) * 1664525 + y;\n" for n in range(28))
    functions = (f"int f{n}(int x, int y) {{\n{body}    return x; }}\n" for n in range(size))
    run("".join(functions) + kernel("x = f0(x, out[i]);"))


def kernels_built(size: int) -> None:
    run(kernels(size))


def kernels_launched(size: int) -> None:
    run(kernels(size), launched=size)


def statements(size: int) -> None:
    lines = (f"x = (x ^ x >> {n % 9 + 1}) * {2 * n + 1} + out[i + {n % 99}];\n"
             for n in range(size))
    run(kernel("".join(lines)))


def branches(size: int) -> None:
    lines = (f"if (x > out[{n % 99}]) out[i + {1024 * (n % 7 + 1)}] = x;\nx = x * 3 + {n};\n"
             for n in range(size))
    run(kernel("".join(lines)))


def nested_brackets(size: int) -> None:
    run(kernel("x = " + "(" * size + "x" + "".join(f" * i ^ {n})" for n in range(size)) + ";"))


def nested_branches(size: int) -> None:
    levels = (f"if (out[i + {1024 + n}] != i) {{ x = x * 3 + {n};\n" for n in range(size))
    run(kernel("".join(levels) + "}" * size))


def nested_loops(size: int) -> None:
    levels = (f"for (int j{n} = 0; j{n} < out[{1024 + n}]; j{n}++) {{ x = x * i + j{n};\n"
              for n in range(size))
    run(kernel("".join(levels) + "}" * size))


def nested_calls(size: int) -> None:
    functions = (f"int f{n + 1}(int x) {{ return f{n}(x * x + {n}) ^ x; }}\n" for n in range(size))
    run("int f0(int x) { return x; }\n" + "".join(functions) + kernel(f"x = f{size}(x);"))


def printed_lines(size: int) -> None:
    run(kernel('printf("item %d has %f\\n", i, i * 0.5f);'), items=size)


def cache_entries(size: int) -> None:
    """Twenty new programs in a cache that is full, once fill_cache has run."""
    os.environ["WEFT_CACHE_SIZE"] = str(size * 4096)
    run(*(kernel(f"x += {n};") for n in range(20)))


def fill_cache(folder: Path, size: int) -> None:
    numbers = random.Random(1)
    for _ in range(size):
        (folder / f"{numbers.getrandbits(128):032x}.weft").touch()


SIZES: dict[Callable[[int], None], int] = {
    source_kib: 1000, kernels_built: 500, kernels_launched: 20, statements: 500, branches: 200,
    nested_brackets: 200, nested_branches: 20, nested_loops: 5, nested_calls: 50,
    printed_lines: 200_000, cache_entries: 10_000,
}


def be_host(case: Callable[[int], None], size: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    try:
        case(size)
    except RuntimeError:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def measure(case: Callable[[int], None], size: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WEFT_CACHE_DIR"] = folder
        if case is cache_entries:
            fill_cache(Path(folder), size)
        if not (host := os.fork()):
            be_host(case, size)
        _, status, usage = os.wait4(host, 0)
    if status:
        sys.exit(f"{case.__name__} failed at size {size}")
    compilers = []
    try:
        while True:
            compilers.append(os.wait3(0)[2])
    except ChildProcessError:
        seconds = sum(each.ru_utime + each.ru_stime for each in [usage, *compilers])
    return (f"{size:9} {seconds:7.2f} s {usage.ru_maxrss >> 10:5} +"
            f"{max(each.ru_maxrss for each in compilers) >> 10:5} MiB")


def main() -> None:
    cases = {case.__name__: case for case in SIZES}
    names = sys.argv[1:] or list(cases)
    if not set(names) <= set(cases):
        sys.exit(f"usage: growth.py [CASE...]\n{__doc__}\ncases: {' '.join(cases)}")
    # The compilers become this process's children, so that their use can be read.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    for name in names:
        case = cases[name]
        print(f"{name:17}{measure(case, SIZES[case])}{measure(case, 10 * SIZES[case])}", flush=True)


if __name__ == "__main__":
    main()
