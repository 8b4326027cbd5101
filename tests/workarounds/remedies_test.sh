#!/usr/bin/env bash
# Each remedy for ternary_logic gives right machine code, and is taken only where it is needed.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/../product/checks.sh"

# Prints a word for each new attempt, and the instructions of ternary logic in the object.
generate() {
    "$build/bin/weft-opt" --cpu "$1" --until report_code --object "$scratch/code.o" "$2" |
        sed -n 's/^; generated again.*/again/p'
    llvm-objdump --disassemble "$scratch/code.o" | sed -nE 's/.*(vpternlog.)\t([^#]*[^# ]).*/\1 \2/p'
}

cat >"$scratch/blend.ll" <<'END'
define <16 x i32> @code(<16 x i32> %a, <16 x i32> %b, <16 x i1> %mask) {
  %kept = and <16 x i32> %a, splat (i32 -32)
  %taken = and <16 x i32> %b, splat (i32 31)
  %mixed = or disjoint <16 x i32> %kept, %taken
  %result = select <16 x i1> %mask, <16 x i32> %mixed, <16 x i32> %a
  ret <16 x i32> %result
}
END
expect 0 '^$' generate znver3 "$scratch/blend.ll"

# keep_blends_apart: the logic loses its mask.
expect 0 $'^again\nvpternlogd [^k]*$' generate znver4 "$scratch/blend.ll"

# select_plainly: where the mask stays, the load is not folded. 0xe2 is `c ? a : b` for a, c, b.
expect 0 $'^again\nagain\nvpternlogd .0xe2, %zmm1, %zmm2, %zmm0 .%k1.$' \
    generate znver4 "$(dirname "$0")/ternary_logic.ll"
