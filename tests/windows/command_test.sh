#!/usr/bin/env bash
# weft.exe and the exports of weft.dll, under wine. It changes the registry of $WINEPREFIX.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/../product/checks.sh"
key='HKLM\SOFTWARE\Khronos\OpenCL\Vendors'
export LC_ALL=C.UTF-8 WEFT_CACHE_DIR=$scratch/cache
[[ -n ${WINEPREFIX:-} ]] || exit 77

# run PROGRAM... prints with Unix's line ends, and without what is not UTF-8. Wine complains if a
# process ends while it starts another.
run() {
    wine "$@" 2>&1 | tr -d '\r' | { iconv -c || true; } | sed '/^wine client error/d'
}

expect 0 '^clGetExtensionFunctionAddress clGetPlatformInfo clIcdGetPlatformIDsKHR$' \
    xargs < <(llvm-readobj-22 --coff-exports "$build/weft.dll" | sed -n 's/ *Name: //p')
expect 1 '' grep -Eiv 'Name: (api-ms-win-crt-.*|kernel32|advapi32|ntdll|user32)\.dll' \
    < <(llvm-readobj-22 --coff-imports "$build/weft.dll" | grep Name:)

moved="$scratch/Zoë's 織"
mkdir "$moved"
cp "$build"/{weft.exe,weft.dll,weft-compiler.exe} "$moved"
expect 0 'Threads: [0-9]+, pinned.*Zoë.s 織/weft.dll.*Kernels: compile and run$' run "$moved/weft.exe" info

run reg delete "$key" /f >/dev/null || true
run reg add "$key" /v 'C:\other.dll' /t REG_DWORD /d 0 >/dev/null
expect 0 'Vendors names .*織/weft.dll$' run "$moved/weft.exe" register
expect 0 'Z:\\.*\\weft.dll +REG_DWORD +0x0' run reg query "$key"
expect 1 'unregister or uninstall that' run "$build/weft.exe" register
rm "$moved/weft.dll"
expect 0 'Vendors names' run "$build/weft.exe" register
expect 0 '^Removed' run "$build/weft.exe" unregister
expect 0 '^There is no' run "$build/weft.exe" unregister
expect 0 'Vendors[[:space:]]+C:\\other.dll +REG_DWORD +0x0$' run reg query "$key"

kernel=$moved/count.cl
echo 'kernel void count_odd(global int *v, global int *total) { v[get_global_id(0) + 1] = 0; }' >"$kernel"
expect 0 'count_odd: ' run "$build/weft.exe" explain "$kernel"
cp "$kernel" "$scratch/count.cl"
WEFT_DEVICE_TYPE=gpu expect 1 $'1 kernel checked, 1 report\n +1 out of bounds' \
    run "$build/weft.exe" check "$build/examples/gpu_count.exe" "$scratch/count.cl"
expect 3 '^$' run "$build/weft.exe" run cmd /c exit 3
expect 127 'cannot run' run "$build/weft.exe" run absent
expect 0 ' 0.00 of .* MiB$' run "$build/weft.exe" cache clear
