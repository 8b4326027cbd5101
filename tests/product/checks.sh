#!/usr/bin/env bash
# Sourced by each test here, whose argument is the build folder. It gives the test a scratch folder,
# with a space in its name, and a cache inside that.
set -euo pipefail

export build=$1
scratch=$(mktemp -d "$build/tests/scratch XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache
unset WEFT_CACHE_DIR POCL_CACHE_DIR

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS PATTERN COMMAND... leaves all that the command printed in $output.
expect() {
    local expected=$1 pattern=$2 status=0
    shift 2
    output=$("$@" 2>&1) || status=$?
    [[ $status == "$expected" && $output =~ $pattern ]] ||
        fail "$* gave status $status and no /$pattern/ with status $expected:"$'\n'"$output"
}
