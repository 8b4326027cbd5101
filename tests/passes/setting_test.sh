#!/usr/bin/env bash
# WEFT_PASSES, through the driver.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/../product/checks.sh"
export OCL_ICD_VENDORS=$build/weft.icd WEFT_LOG=vectorizer

# The runs share a cache, which must keep their code apart.
launch() {
    WEFT_PASSES=$1 "$build/tests/product/debugged_host" '' \
        <"$(dirname "$0")/../product/debugging/stepped.cl"
}

expect 0 'changed by tag_aliases.*changed by narrow_addresses' launch trace
expect 0 'changed by narrow_addresses' launch ' Verify, TRACE,no-tag_aliases '
[[ ! $output =~ by\ tag_aliases|WEFT_PASSES ]] || fail "the pass is not off: $output"
expect 0 '[0-9] ms widen_regions.*[0-9] ms LLVM.s code generator' launch time

# A bad word gets one warning, and the whole value is ignored.
for word in tracing no-such_pass no-widen_regions; do
    expect 0 "WEFT_PASSES has '$word" launch "trace,$word"
    [[ ! $output =~ changed\ by|WEFT_PASSES.*WEFT_PASSES ]] || fail "$word: $output"
done
