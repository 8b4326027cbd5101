#!/usr/bin/env bash
# Runs the command on a file's RUN line, with the file as its input, and matches what it prints
# against the file's CHECK lines. LLVM's tools must be first on PATH.
set -euo pipefail

command=$(sed -n 's/^.* RUN: //p' "$1")
output=$(bash -o pipefail -c "$command" <"$1" 2>&1) || {
    echo "$output"
    exit 1
}
FileCheck "$1" <<<"$output" || {
    echo "LLVM has changed. If the fault is gone, remove this test and its work-around:" \
        "see kernels/compiler/backend/emit/workarounds.c."
    exit 1
}
