#!/usr/bin/env bash
# Type-based alias metadata reaches the optimizer under -cl-strict-aliasing, and only then.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/../product/checks.sh"

explain() {
    "$build/bin/weft" explain "$(dirname "$0")/binaries/punned.cl" --ir -Werror "$@"
}
expect 0 'store .*!tbaa' explain -cl-strict-aliasing
expect 0 'store ' explain
[[ $output != *' !tbaa '* ]] || fail "there is alias metadata by default: $output"
