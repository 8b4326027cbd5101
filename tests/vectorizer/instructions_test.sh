#!/bin/sh
# Checks that kernels of features.cl use a CPU's own instructions for halves, dot products and bits.
#
#     instructions_test.sh BUILD_FOLDER
set -eu
[ "$(uname -m)" = x86_64 ] || exit 77
status=0
while read -r cpu kernel instruction; do
    WEFT_CPU=$cpu "$1/bin/weft" explain "$(dirname "$0")/features.cl" -cl-std=CL3.0 --kernel "$kernel" \
        --local 64,4 --assembly | grep -Eq "$instruction" ||
        { echo "$kernel has no $instruction on $cpu" && status=1; }
done <<'END'
x86-64-v3 half_arithmetic vcvtph2ps.*ymm
x86-64-v3 dot_product vpmadd(wd|ubsw)
sapphirerapids half_arithmetic v(mul|fmadd[0-9]+)ph
znver4 dot_product vpdpbusd.*zmm
alderlake saturating_dot_product vpdpbusd.*ymm
znver4 bit_operations vgf2p8affineqb
neoverse-n1 half_arithmetic fm(ul|la).v[0-9]+\.[48]h
neoverse-n1 saturating_dot_product sdot.v
neoverse-v1 dot_product usdot.v
neoverse-n1 bit_operations rbit.v
neoverse-v1 bit_operations ld1w.*z[0-9]+\.s
a64fx bit_operations rbit.z
END
exit "$status"
