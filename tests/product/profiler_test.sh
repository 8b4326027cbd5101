#!/usr/bin/env bash
# perf names a kernel. Where the system allows no sampling, the symbol that perf reads must do.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
export OCL_ICD_VENDORS=$build/weft.icd
record=(perf record --quiet --no-buildid-cache --event cpu-clock:u --output "$scratch/samples")

expect 0 Speed "$build/examples/mandelbrot"
expect 0 ' [0-9a-f]+ [tT] kernel\.mandelbrot' find "$scratch/cache/weft" -type f \
    -exec nm --print-size {} \;

if "${record[@]}" true 2>/dev/null; then
    expect 0 Speed "${record[@]}" "$build/examples/mandelbrot"
    expect 0 '% +\[\.\] kernel\.mandelbrot' perf report --stdio --sort symbol --input "$scratch/samples"
fi
