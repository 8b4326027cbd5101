#!/usr/bin/env bash
# weft explain, WEFT_LOG=vectorizer and WEFT_CPU.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
weft=$build/bin/weft
kernels=$(dirname "$0")/debugging
file="$scratch/my kernels.cl"
sed 's/$/\r/' "$kernels/explained.cl" >"$file"

explain() {
    WEFT_CPU=x86-64-v3 "$weft" explain "$file" -D 'FACTOR=(1 + 1)' "$@"
}

# notes LINE PATTERN is true if the pattern is among that line's notes.
notes() {
    awk -v heading="  line $1:" '!/^    / { on = index($0, heading) == 1 } on' <<<"$output" |
        grep -q -- "$2" || fail "line $1 has no '$2':"$'\n'"$output"
}

expect 0 '^straight: width [0-9]+ .*why: .* cycles a work-item against' explain --kernel straight
notes 4 'out\[i\] = in\[i\] \* FACTOR;$'
notes 4 'column 12: store: contiguous'
notes 4 'column 14: load: contiguous'
[[ ! $output =~ divergent|scattered|tangled ]] || fail "a plain kernel is blamed: $output"

expect 0 '^straight: .*tangled: width.*shared: barriers' explain --local 64
notes 9 'divergent loop'
notes 17 'column 15: load: scattered'
notes 17 'column 18: load: contiguous'
notes 19 'divergent branch'
notes 28 "keeps 'sum', 4 bytes for each work-item"
notes 28 "keeps 'round', 4 bytes for the whole group"
notes 29 'local load: reversed'

expect 0 'define .*@kernel\.straight.*x float>.*vaddps' explain --kernel straight --ir --assembly
expect 0 'scalar, since it was built with -cl-opt-disable' explain --kernel straight -cl-opt-disable
WEFT_CPU=Neoverse-N1 expect 0 'fadd[[:space:]]+v' \
    "$weft" explain "$file" -DFACTOR=2 --kernel straight --assembly

tr '\n' '\r' <"$kernels/explained.cl" >"$scratch/cr.cl"
expect 0 'line 4: out\[i\] = in' "$weft" explain "$scratch/cr.cl" -DFACTOR=2 --kernel straight

expect 2 'needs a file' "$weft" explain
expect 2 '--kernel needs a value' explain --kernel
expect 2 "'16x16' is not a local size" explain --local 16x16
expect 2 "'--fast' is not an option" explain --fast
expect 1 'have at most [0-9]+ work-items' explain --local 1024,1024
expect 1 'has no kernel absent' explain --kernel absent
expect 1 'cannot read .*absent\.cl: No such file' "$weft" explain "$scratch/absent.cl"
expect 1 ":4:.*'FACTOR'.*cannot build" "$weft" explain "$file"

launch() {
    "$weft" run "$build/tests/product/debugged_host" '' <"$kernels/stepped.cl"
}
WEFT_CPU=generic WEFT_LOG=vectorizer expect 0 'weft:   line 22: values\[.*store: contiguous.*results: 1294' launch
# The second launch finds its code in the cache.
for _ in 1 2; do
    WEFT_CPU=abacus expect 0 $'^weft: WEFT_CPU=abacus is not [^\n]*default\nresults: 1294' launch
done
WEFT_CPU=abacus expect 0 '' "$weft" explain "$file" -DFACTOR=2
[[ $(grep -c abacus <<<"$output") == 1 ]] || fail "a bad WEFT_CPU is not named once: $output"
