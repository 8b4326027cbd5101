#!/usr/bin/env bash
# With WEFT_CHECK off, the checking mode's passes leave a kernel's IR as it is.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
export OCL_ICD_VENDORS=$build/weft.icd

# Prints those of the checking mode's passes whose output differs from that of the pass before.
changing_passes() {
    export WEFT_CHECK=$1 WEFT_DUMP=$scratch/$1
    mkdir "$WEFT_DUMP"
    "$build/tests/product/debugged_host" '' <"$(dirname "$0")/debugging/stepped.cl" >/dev/null
    local before dump
    for dump in "$WEFT_DUMP"/*.ll; do
        if [[ $dump =~ -([a-z_]+_checks)\.ll$ ]] && ! cmp --silent "$before" "$dump"; then
            echo "${BASH_REMATCH[1]}"
        fi
        before=$dump
    done
}

expect 0 '^add_checks.*lower_checks$' changing_passes 1
expect 0 '^$' changing_passes 0
expect 1 '' grep --recursive --files-with-matches 'weft\.check' "$scratch/0"
expect 0 '' grep --recursive --files-with-matches 'weft\.check' "$scratch/1"
