#!/usr/bin/env bash
# The weft command.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
weft=$build/bin/weft

expect 0 '^weft [0-9]+\.[0-9]+\.[0-9]+$' "$weft" --version
expect 0 '^usage: weft run' "$weft" --help
expect 2 "no command 'walk'" "$weft" walk
expect 2 'needs a program' "$weft" run
expect 2 "does not take 'all'" "$weft" cache clear all

expect 0 '^Platform #0: Weft[^#]*Device #0[^#]*$' "$weft" run clinfo --list
expect 0 '^a b\|--help\|$' "$weft" run printf '%s|' 'a b' --help
expect 0 '^$' env -u SYCL_DEVICE_ALLOWLIST "$weft" run printenv SYCL_DEVICE_ALLOWLIST
expect 1 '^$' "$weft" run false
expect 127 'cannot run' "$weft" run "$scratch/absent"

expect 0 'Threads: 3,.*WEFT_THREADS +3 \(from POCL_MAX_PTHREAD_COUNT\).*compile and run' \
    env -u WEFT_THREADS POCL_MAX_PTHREAD_COUNT=3 "$weft" info
expect 0 'Loader: +lists this driver' "$weft" run "$weft" info
expect 0 'Loader: +does not list' env OCL_ICD_VENDORS="$scratch" "$weft" info

# A registration can be read by all, and that of another installation stays until it is gone.
environment=$scratch/environment entry=$scratch/environment/etc/OpenCL/vendors/weft.icd
expect 1 'is no conda environment' "$weft" register --conda "$environment"
expect 2 'no conda environment is active' env -u CONDA_PREFIX "$weft" register --conda
expect 2 "does not take 'now'" "$weft" unregister --system now
mkdir -p "$environment/conda-meta"
(umask 077 && CONDA_PREFIX=$environment expect 0 'weft\.icd names .*libweft\.so' "$weft" register)
expect 0 $'^755\n644$' stat -c %a "$environment/etc" "$entry"
expect 0 'Loader: +lists this driver' env OCL_ICD_VENDORS="${entry%/*}" "$weft" info
expect 0 '^Removed' "$weft" unregister --conda "$environment"
expect 0 '^There is no' "$weft" unregister --conda "$environment"
touch "$scratch/other.so" && echo "$scratch/other.so" >"$entry"
expect 1 'names .*other\.so: unregister' "$weft" register --conda "$environment"
expect 1 'names .*other\.so: unregister' "$weft" unregister --conda "$environment"
rm "$scratch/other.so"
expect 0 'names .*libweft\.so' "$weft" register --conda "$environment"

expect 0 'Speed' "$weft" run "$build/examples/mandelbrot"
[[ $(stat -c %a "$scratch/cache/weft") == 700 ]] || fail "the cache is not private"
touch "$scratch/cache/weft/notes"
expect 0 'cache/weft: 0\.(0[1-9]|[1-9][0-9]) of 1024 MiB' "$weft" cache
expect 0 'cache/weft: 0\.00 of' "$weft" cache clear
expect 0 '^notes$' ls "$scratch/cache/weft"
expect 0 'Cache: [^:]*/notes/weft cannot be written: Not a directory' \
    env XDG_CACHE_HOME="$scratch/cache/weft/notes" "$weft" info
expect 0 'is off' env WEFT_CACHE=0 "$weft" cache
