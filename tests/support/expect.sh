#!/usr/bin/env bash
# The assertions of tests that are scripts.
set -euo pipefail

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
