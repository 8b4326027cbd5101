#!/usr/bin/env bash
# Sourced by each test here, whose argument is the build folder. It gives the test a scratch folder,
# with a space in its name, and a cache inside that.
# shellcheck source=tests/support/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/expect.sh"

export build=$1
scratch=$(mktemp -d "$build/tests/scratch XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache
unset WEFT_CACHE_DIR POCL_CACHE_DIR

# Skips the test where a program is missing, as it may be for a user without root.
needs() {
    command -v "$1" >/dev/null || exit 77
}
