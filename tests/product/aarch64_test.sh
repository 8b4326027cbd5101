#!/usr/bin/env bash
# Only base/cpu.h and the target description know of x86, and the sources that use the first compile
# for AArch64. With `all` after the build folder, every source of the library is compiled.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
cd "$(dirname "$0")/../.."
folders=(base cli driver icd scheduler topology)

expect 0 '^base/cpu\.h$' grep -rlE '__x86_64__|intrin\.h|__builtin_ia32|__builtin_cpu_|cpuid\.h' \
    "${folders[@]}" include kernels

[[ -e /usr/aarch64-linux-gnu/include/stdio.h && -e /usr/include/hwloc.h && -d /usr/include/CL ]] || exit 77
[[ ${2-} == all ]] && mark='' || mark='"base/cpu.h"'
mapfile -t sources < <(grep -rlF --include='*.c' --exclude-dir={openmp,windows,macos} "$mark" "${folders[@]}")
# The host's headers stand in for those of hwloc, which has no cross package.
expect 0 '^$' clang-22 --target=aarch64-linux-gnu -fsyntax-only -Wall -Wextra -Werror -I. -Iinclude \
    -idirafter "/usr/include/$(cc -dumpmachine)" -D_GNU_SOURCE -DWEFT_VERSION='""' \
    -DBUILT_IN_KERNELS_PATH='""' "${sources[@]}"
