#!/usr/bin/env bash
# A host under QEMU's user mode, which has fewer kinds of clone than Linux, can start the compiler.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

emulator=$(command -v "qemu-$(uname -m)") || exit 77
# The compiler runs outside the emulator, whose CPU may lack some of this machine's instructions.
expect 0 'Kernels: compile and run' env WEFT_CPU=generic "$emulator" "$build/bin/weft" info
