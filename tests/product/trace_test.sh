#!/usr/bin/env bash
# WEFT_TRACE and WEFT_LOG=profile.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
export OCL_ICD_VENDORS=$build/weft.icd
# Tuning compiles more versions when launches are long, which depends on the machine and its load.
export WEFT_TUNING=0

# holds FILTER is true if jq's filter is, of the trace.
holds() {
    jq --exit-status "$1" "$scratch"/trace-[0-9]*.json >/dev/null || fail "the trace fails: $1"
}

record() {
    rm -f "$scratch"/trace-*.json
    WEFT_TRACE="$scratch/trace-%p.json" expect 0 '' "$@"
    holds "$(<"$(dirname "$0")/importable.jq")"
}

record "$build/examples/mandelbrot"
holds 'any(.name == "cache miss") and any(.name == "compile" and .dur > 0)'
holds 'any(.name == "code for mandelbrot" and .dur > 0)'
# shellcheck disable=SC2016 # $runs is jq's
holds 'map(select(.name == "mandelbrot")) | (map(select(.ph == "b")) | length) as $runs
       | map(select(.cat == "chunk").args)
       | $runs > 0 and (map(.count) | add) == $runs * (map(.first + .count) | max)'
record "$build/examples/mandelbrot"
holds 'any(.name == "cache hit") and all(.name != "compile")'

record "$build/tests/queues_event_test"
holds 'any(.name == "CL_COMMAND_MARKER")'
holds 'map(select(.cat == "dependency")) | group_by(.id)
       | length > 0 and all(map(.ph) == ["s", "f"] and .[0].ts <= .[1].ts)'

WEFT_TRACE="$scratch/missing/trace.json" expect 0 'WEFT_TRACE=.* cannot be written.*Speed' \
    "$build/examples/mandelbrot"
WEFT_LOG=profile expect 0 'runs +total ms.*weft: +[0-9]+ +[0-9.]+ +[0-9.]+ +[0-9.]+  mandelbrot' \
    "$build/examples/mandelbrot"
