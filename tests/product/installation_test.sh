#!/usr/bin/env bash
# An installation works where it was put and after a move, and says when a part is missing.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

expect 0 'weft\.icd' cmake --install "$build" --prefix "$scratch/first"
expect 0 'Speed' env OCL_ICD_VENDORS="$scratch/first/etc/OpenCL/vendors" "$build/examples/mandelbrot"

# An empty or relative entry in a run path would load libraries from the working folder.
while read -r -d '' file; do
    path=$(readelf --dynamic "$file" 2>/dev/null | sed -n 's/.*R\(UN\)\?PATH.*\[\(.*\)\]/:\2:/p') || true
    [[ ! $path =~ :[^/$] ]] || fail "$file has the run path $path"
done < <(find "$scratch/first" "$build"/{bin,examples,benchmarks,weft-compiler,libweft.so} -type f -print0)

mv "$scratch/first" "$scratch/moved"
expect 0 'Library: [^:]*/moved/lib/weft/libweft\.so.*compile and run' "$scratch/moved/bin/weft" info
rm "$scratch/moved/lib/weft/weft-compiler"
expect 1 'weft-compiler.*Kernels: FAIL' "$scratch/moved/bin/weft" info
rm "$scratch/moved/lib/weft/libweft.so"
expect 125 'cannot load the driver' "$scratch/moved/bin/weft" run true

expect 0 'weft\.icd' env DESTDIR="$scratch/system" cmake --install "$build" --prefix /usr
expect 0 '^/usr/lib/weft/libweft\.so$' cat "$scratch/system/etc/OpenCL/vendors/weft.icd"
