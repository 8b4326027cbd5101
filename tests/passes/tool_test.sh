#!/usr/bin/env bash
# weft-opt's kinds of input, what it refuses, and that it reports a broken contract.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/../product/checks.sh"

opt() {
    "$build/bin/weft-opt" --cpu znver3 "$@"
}

source="$scratch/my kernel.cl" item=$scratch/item.ll
echo 'kernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }' >"$source"
seven=("$source" -- -DVALUE=7)

expect 0 '^usage: .*--passes' opt --help
expect 0 '^lower +select_entry +required.*prepare +add_prefetches +optional' opt --list
expect 0 'ms widen_regions.*store <8 x i32> splat \(i32 7\)' opt --time "${seven[@]}"

# --passes leaves out the other optional ones, and stops.
expect 0 'changed by narrow_addresses' opt --passes narrow_addresses "${seven[@]}"
[[ ! $output =~ tag_aliases|widen_regions ]] || fail "other passes ran: $output"
expect 0 'changed by tag_aliases' opt --before widen_regions "${seven[@]}"
[[ ! $output =~ widen_regions ]] || fail "--before ran its pass: $output"

# An item function goes on where it stopped.
opt --until lower_local_objects "${seven[@]}" >"$item"
expect 0 'define .*@kernel.code.*store <8 x i32> splat \(i32 7\)' opt "$item"

cat >"$scratch/front.ll" <<'END'
target triple = "spir64"
define spir_kernel void @fill(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
END
expect 0 'define .*@kernel.fill.*store i32 7' opt "$scratch/front.ll"

# The regions stage promises that no such call is left.
{
    sed '/^  ret void/i %left = call ptr addrspace(3) @weft.local_object(i64 0)\nstore i8 0, ptr addrspace(3) %left' "$item"
    echo 'declare ptr addrspace(3) @weft.local_object(i64)'
} >"$scratch/broken.ll"
expect 1 'internal error after regions: a call of weft.local_object is left' opt "$scratch/broken.ll"

while IFS='|' read -r options message; do
    read -ra words <<<"$options"
    expect 2 "$message" opt "${words[@]}" "${seven[@]}"
done <<'END'
--frobnicate|usage:
--until widen|no pass is named 'widen'
--passes tag_aliases,|no pass is named ''
--skip widen_regions|no optional pass is named 'widen_regions'
--before select_entry|no pass comes before 'select_entry'
--kernel empty|no kernel is named 'empty'
--flags fast|no flag is named 'fast'
--local 8x8|cannot read the numbers in '8x8'
--local 8,0|no group has the size '8,0'
--width 3|a power of two .* not '3'
--sub-group 0|a power of two .* not '0'
--offer 300=1|an offer is .* not '300=1'
--offer 1|an offer is .* not '1'
END
expect 2 'usage:' "$build/bin/weft-opt" "$source"
expect 1 "no CPU named 'abacus'" opt --cpu abacus "${seven[@]}"
expect 1 'missing.cl: No such file' opt "$scratch/missing.cl"
expect 1 "undeclared identifier 'VALUE'" opt "$source"
expect 1 'missing/code.o: No such file' opt --object "$scratch/missing/code.o" "${seven[@]}"
expect 2 'an object needs the last pass' opt --until tag_aliases --object "$scratch/o" "${seven[@]}"

while IFS='|' read -r status message text; do
    echo "$text" >"$scratch/bad.ll"
    expect "$status" "$message" opt "$scratch/bad.ll"
done <<'END'
1|bad.ll.*error: expected|define
1|bad.ll: Only PHI nodes|define i8 @f() { %x = add i8 %x, 1 ret i8 %x }
2|parameters .* 'weft.item'|define void @weft.item() { ret void }
2|takes only the passes of the stage 'finish'|define void @f() { ret void }
END
