#!/usr/bin/env bash
# Each pass has a test here, and each test a pass. run.py sees to it that an optional one fires.
set -euo pipefail

diff <("$1/bin/weft-opt" --list | awk '{ print $2 }' | sort --unique) \
    <(cd "$(dirname "$0")" && printf '%s\n' *.cl *.ll | cut -d. -f1 | sort)
