#!/usr/bin/env bash
# The check of includes passes what scripts/layers.txt allows, and fails the rest.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

check=$(realpath "$(dirname "$0")/../../scripts/layers.py")
cd "$scratch"
mkdir -p base/os/linux icd topology driver/{object,memory,queue}
touch base/os/linux/descriptor.h topology/topology.h driver/object/context.h driver/memory/{memory,storage}.h

# including STATUS FILE HEADER
including() {
    local pattern='^$'
    (($1 == 0)) || pattern="^$2:1: .* may not include"
    echo "#include $3" >"$2"
    expect "$1" "$pattern" "$check" "$2"
}

including 0 icd/a.c '"driver/memory/memory.h"'
including 0 icd/a.c '<stdlib.h>'
including 0 driver/memory/a.c '"storage.h"'
including 0 driver/memory/a.c '"driver/object/context.h"'
including 1 icd/a.c '"topology/topology.h"'
including 1 driver/object/a.c '"driver/memory/memory.h"'
including 1 driver/queue/a.c '"../memory/memory.h"'
including 1 driver/queue/a.c '<unistd.h>'
including 1 icd/a.c '"base/os/linux/descriptor.h"'
