#!/usr/bin/env bash
# What libweft.so brings into a process, and what clinfo and the example make of it.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"

exported=$(nm --dynamic --defined-only --just-symbols "$build/libweft.so" | xargs)
[[ $exported == "clGetExtensionFunctionAddress clGetPlatformInfo clIcdGetPlatformIDsKHR" ]] ||
    fail "the library exports $exported"
for needed in $(objdump -p "$build/libweft.so" | awk '$1 == "NEEDED" { print $2 }'); do
    [[ $needed =~ ^(libc\.|libm\.|libdl\.|libpthread\.|libhwloc\.|ld-linux) ]] || fail "the library needs $needed"
done

# Static TLS may be used up when the library is loaded, and glibc aborts if it cannot allocate dynamic TLS.
[[ $(objdump -p "$build/libweft.so") != *" TLS "* ]] || fail "the library has thread-local variables"

export OCL_ICD_VENDORS=$build/weft.icd
expect 0 'Number of platforms +1.*Platform Name +Weft.*Device Type +CPU' clinfo
[[ ! $output =~ \<[^\>]*error[^\>]*\> ]] || fail "clinfo met ${BASH_REMATCH[0]}"
expect 0 '@@@@.*Device: .*OpenCL 3.[01] Weft.*Speed: ' "$build/examples/mandelbrot"

# A host with an LLVM of its own, whose symbols come before all others.
llvm=$("$(sed -n 's/^WEFT_LLVM_CONFIG:FILEPATH=//p' "$build/CMakeCache.txt")" --link-shared --libfiles)
[[ -f $llvm ]] || fail "there is no $llvm"
WEFT_CACHE=0 LD_PRELOAD=$llvm expect 0 '@@@@.*Speed: ' "$build/examples/mandelbrot"

WEFT_BUILD_FLAGS=-bad expect 1 "'-bad' is not an option.*WEFT_BUILD_FLAGS" "$build/examples/mandelbrot"
WEFT_SPIRV_TRANSLATOR=./missing expect 0 'missing is not a program.*SPIR-V_1.0' \
    clinfo --raw --prop CL_DEVICE_IL_VERSION
ln -s /bin/false "$scratch/llvm-spirv-15"
WEFT_SPIRV_TRANSLATOR=$scratch/llvm-spirv-15 expect 0 'PLATFORM_VERSION +OpenCL 3\.0 .*DEVICE_VERSION +OpenCL 3\.0 ' \
    clinfo --raw
WEFT_SPIRV_TRANSLATOR=$scratch/llvm-spirv-15 WEFT_BUILD_FLAGS=-cl-std=CL3.1 \
    expect 1 'needs OpenCL 3.1' "$build/examples/mandelbrot"
HWLOC_SYNTHETIC=pu:2 expect 0 'DEVICE_NAME +[^ ]+ CPU.*CACHELINE_SIZE +64' clinfo --raw
expect 0 'weft_matrix_multiply;weft_sum;weft_prefix_sum' clinfo --raw --prop CL_DEVICE_BUILT_IN_KERNELS
expect 0 'cl_khr_icd' clinfo --raw --prop CL_DEVICE_EXTENSIONS
grep -o 'cl_[a-z0-9_]*' <<<"$output" | while read -r extension; do
    grep -qF "\`$extension\`" "$(dirname "$0")/../../docs/reference/support.md" ||
        fail "docs/reference/support.md does not list $extension"
done
