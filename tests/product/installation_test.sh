#!/usr/bin/env bash
# An installation works where it was put and after a move, and says when a part is missing.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

expect 0 'weft\.icd' cmake --install "$build" --prefix "$scratch/first"
expect 0 'Speed' env OCL_ICD_VENDORS="$scratch/first/etc/OpenCL/vendors" "$build/examples/mandelbrot"

mv "$scratch/first" "$scratch/moved"
expect 0 'Library: [^:]*/moved/lib/weft/libweft\.so.*compile and run' "$scratch/moved/bin/weft" info
rm "$scratch/moved/lib/weft/weft-compiler"
expect 1 'weft-compiler.*Kernels: FAIL' "$scratch/moved/bin/weft" info
rm "$scratch/moved/lib/weft/libweft.so"
expect 125 'cannot load the driver' "$scratch/moved/bin/weft" run true

expect 0 'weft\.icd' env DESTDIR="$scratch/system" cmake --install "$build" --prefix /usr
expect 0 '^/usr/lib/weft/libweft\.so$' cat "$scratch/system/etc/OpenCL/vendors/weft.icd"
