#!/usr/bin/env bash
# In every launch of the simulation, a cache line has about the square root of the threads as its
# writers at most. Simulated time does not depend on the machine that runs this.
set -euo pipefail
simulate=$1/benchmarks/simulate
[[ -x $simulate ]] || exit 77

# holds TOPOLOGY MOST
holds() {
    "$simulate" "$1" | awk -F '|' -v most="$2" '
        { print }
        $7 + 0 > 0 { rows++; if ($7 + 0 > most) over++ }
        END { exit over || rows < 10 }'
}

holds "pack:2 [numa] l3:8 core:8 pu:1" 16
holds "pack:3 [numa] core:10 pu:2" 14
