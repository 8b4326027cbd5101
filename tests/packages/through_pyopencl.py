"""Lists the platforms, and prints what the kernel `k` of a source file writes on Weft."""

import sys
from pathlib import Path

import pyopencl as cl  # type: ignore[import]

platforms = {platform.name: platform for platform in cl.get_platforms()}
print(*platforms, sep="\n")
context = cl.Context(platforms["Weft"].get_devices())
queue = cl.CommandQueue(context)
result = bytearray(4)
out = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=result)
cl.Program(context, Path(sys.argv[1]).read_text()).build().k(queue, (1,), None, out)
cl.enqueue_copy(queue, result, out)
print(f"{platforms['Weft'].version}: {int.from_bytes(result, sys.byteorder)}")
