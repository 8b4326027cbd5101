#!/usr/bin/env bash
# The recipe's build.
set -euo pipefail

read -ra options <<<"${CMAKE_ARGS:-}"
cmake -G Ninja -B build "${options[@]}" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DWEFT_LLVM_ROOT="$PREFIX" \
    -DWEFT_TESTS=OFF
cmake --build build --parallel "$CPU_COUNT" --target weft_command
cmake --install build --strip
cp -r "$PREFIX/share/doc/weft/notices" .

# The driver finds these even if the environment is not on PATH.
mkdir -p "$PREFIX/lib/weft/spirv/bin"
for tool in llvm-spirv-19 spirv-val; do
    ln -s "../../../../bin/$tool" "$PREFIX/lib/weft/spirv/bin/$tool"
done
