#!/usr/bin/env bash
# A host under Valgrind, which has no AVX-512, gets code that it can run.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

needs valgrind
expect 0 'results: 1294' "$build/bin/weft" run valgrind --tool=none \
    "$build/tests/product/debugged_host" '' <"$(dirname "$0")/debugging/stepped.cl"
