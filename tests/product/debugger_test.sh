#!/usr/bin/env bash
# gdb in kernels that were built with -g.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
needs gdb
export OCL_ICD_VENDORS=$build/weft.icd WEFT_THREADS=1
host=$build/tests/product/debugged_host
kernel=$(dirname "$0")/debugging/stepped.cl

# debug OPTIONS PLACE COMMAND... stops at the place, and leaves what gdb printed in $output.
# A session ends at `exit` at the latest, since gdb 13 can fail on threads that end together.
debug() {
    local commands=(-ex 'set breakpoint pending on' -ex "break $2" -ex "run '$1' < '$kernel'")
    for command in "${@:3}"; do
        commands+=(-ex "$command")
    done
    expect 0 'hit Breakpoint 1' gdb -nx -batch "${commands[@]}" "$host"
}

shows() {
    for text in "$@"; do
        [[ $output == *"$text"* ]] || fail "gdb does not show '$text':"$'\n'"$output"
    done
}

expect 0 '^results: 1294 1293 .* 1324 1323 1322 ' "$host" '' <"$kernel"
results=$output
expect 0 "^$results\$" "$host" '-g3 -g0' <"$kernel"
[[ -z $(find "$scratch/cache" -name source.cl) ]] || fail "a source was kept without -g"

# Each work-item has its own variables, also after others have run up to a barrier.
debug '-g -cl-opt-disable' 'source.cl:19 if __global_id[0] == 21 && round == 2' \
    'info args' 'info locals' 'print primes' 'print values[21]' delete \
    'tbreak scaled' continue 'info args' 'backtrace 2' \
    'tbreak 22' continue 'set var result = 7' 'break exit' continue
shows '// after the barrier' 'how = {gain = 2.5, shift = 1000}' 'place = 5' 'pair = {5, 3}' \
    'history = {126, 127, 0}' 'tile = {116, 117, ' '= {2, 3, 5, 7}' '= 121' \
    'scaled (value=128, ' 'source.cl:21' "${results/1323/7}"

debug '-g -cl-opt-disable' reverse 'print values[1]' 'print how.shift' next next next
shows '= 101' '= 1000' 'int place =' 'int2 pair =' 'int history[3] ='

# They are its own also where the work-items take turns, to stay in lockstep without the barrier.
grep -v 'barrier(' "$kernel" >"$scratch/lockstep.cl"
kernel=$scratch/lockstep.cl debug '-g -cl-opt-disable' 'source.cl:20 if __global_id[0] == 21' \
    'info locals' delete 'break exit' continue
shows 'place = 5' 'pair = {5, 3}' 'history = {126, 127, 128}' "$results"

# -g alone leaves the vector code as it is.
debug -g source.cl:22 'backtrace 2' delete 'break exit' continue
shows '// the store' 'kernel.reverse ()' "$results"
for options in -g0 -g; do
    "$build/bin/weft" explain "$kernel" --local 16 --assembly "$options" |
        grep -E $'^\t[a-z]' | cut -f 2 | sort >"$scratch/instructions$options"
done
[[ -s $scratch/instructions-g ]] || fail "there is no assembly"
cmp "$scratch"/instructions-g{,0} || fail "-g changes the instructions"

# A source comes back with its kernel, and leaves with the cache.
rm -r "$scratch"/cache/weft/*.weft-source
expect 0 "^$results\$" "$host" -g <"$kernel"
cmp "$kernel" "$scratch"/cache/weft/*.weft-source/source.cl || fail "the source is not back"
expect 0 '' "$build/bin/weft" cache clear
expect 0 '^$' ls "$scratch/cache/weft"

WEFT_CACHE=0 debug '-g -cl-opt-disable' source.cl:22 'print result'
shows '= 1294'
