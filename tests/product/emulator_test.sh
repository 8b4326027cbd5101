#!/usr/bin/env bash
# A host under QEMU's user mode, which has fewer kinds of clone than Linux, can start the compiler.
# That runs outside the emulator, and must make code for the emulator's CPU all the same.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

emulator=$(command -v "qemu-$(uname -m)") || exit 77
[[ $(uname -m) == x86_64 ]] && cpus=(Nehalem Haswell) || cpus=(cortex-a53)
# The first run leaves code for this machine in the cache.
expect 0 'Kernels: compile and run' "$build/bin/weft" info
for cpu in "${cpus[@]}"; do
    expect 0 'Kernels: compile and run' "$emulator" -cpu "$cpu" "$build/bin/weft" info
done
