#!/usr/bin/env bash
# The list of work-arounds and the tests here have the same names.
set -euo pipefail
cd "$(dirname "$0")"

diff <(sed -nE '1,/\*\//s/^ \*   ([a-z0-9_]+) .*/\1/p' \
    ../../kernels/compiler/backend/emit/workarounds.c | sort) \
    <(printf '%s\n' *.ll *.clcpp | cut -d. -f1 | sort)
