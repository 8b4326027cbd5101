#!/usr/bin/env bash
# The commands in docs/guide/gpu-ci.md print what the page shows.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
page=$(realpath "$(dirname "$0")/../../docs/guide/gpu-ci.md")
cd "$scratch" || exit
ln -s "$build" build

awk -v names='count.cl mended.cl' '
    BEGIN { split(names, kernels) }
    /^```/ { file = file ? "" : $0 == "```c" ? kernels[++count] : "shown"; next }
    file { print > file }
    file == "shown" && !sub(/^\$ /, "") { print > "expected"; next }
    file == "shown" { print > "commands" }' "$page"
OMP_NUM_THREADS=1 PATH=$build/bin:$PATH bash commands >printed 2>&1
grep --quiet 'data race' expected || fail "the page shows no report"
diff expected printed
