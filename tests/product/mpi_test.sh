#!/usr/bin/env bash
# The MPI example gives the same plate on two ranks as on one. The ranks keep to their own CPUs, and
# share the kernel cache.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

[[ -x $build/examples/mpi_stencil ]] || exit 77
# On a busy machine, tuning would add an entry to the cache.
export OCL_ICD_VENDORS=$build/weft.icd WEFT_LOG=threads WEFT_TUNING=0
unset WEFT_THREADS WEFT_AFFINITY

# Ranks talk through shared memory, and their launcher through the loopback interface.
run_ranks() {
    mpirun --allow-run-as-root --host "localhost:$1" -n "$1" --bind-to hwthread:overload-allowed \
        --map-by hwthread --mca pml ob1 --mca btl self,vader --mca osc sm --mca mtl '^ofi,psm,psm2' \
        --mca oob_tcp_if_include lo --mca plm_rsh_agent '' "${2:-$build/examples/mpi_stencil}"
}

# The launcher of Open MPI 5.0 cannot keep to that interface.
run_ranks 1 true || exit 77

expect 0 'checksum ([0-9a-f]+)' run_ranks 2
checksum=${BASH_REMATCH[1]}
[[ $(grep -c '1 compute units on 1 CPUs' <<<"$output") == 2 ]] ||
    fail "a rank left its CPU:"$'\n'"$output"
cpus=$(grep -o 'pinned to CPU [0-9]*' <<<"$output" | sort -u | wc -l)
((cpus == 2 || $(nproc) == 1)) || fail "the ranks' threads share a CPU:"$'\n'"$output"

list_cache() {
    find "$XDG_CACHE_HOME/weft" -type f -printf '%i %p\n' | sort
}
entries=$(list_cache)
expect 0 "checksum $checksum" run_ranks 1
[[ -n $entries && $(list_cache) == "$entries" ]] || fail "the kernel was compiled again"
