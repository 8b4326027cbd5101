#!/usr/bin/env bash
# The tree that the tarball and the wheel hold, which needs only glibc 2.28. Sourced by scripts/package.
: "${root:?}" "${portable:?}" "${conda_tools:?}" "${stage=}"

# The programs and libraries that are copied from conda-forge.
bundled=$root/build/bundled

build_portable() {
    conda_install_tools
    conda_install "$conda_tools" patchelf pigz wheel
    # Without ICU, libxml2 is 40 MB smaller.
    conda_pin='icu <0.0a0' conda_install "$bundled" llvm-spirv-19 spirv-tools libhwloc=2.12 ocl-icd
    export PATH=$conda_tools/bin:$PATH
    # An active conda environment's flags would bring in its libraries.
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
    cmake -G Ninja -S "$root" -B "$portable" --toolchain "$root/cmake/Conda.cmake" -DWEFT_TESTS=OFF >&2
    cmake --build "$portable" --target weft_command >&2
}

# needed_libraries FILE... prints the names of all that these load from $bundled, directly or not.
needed_libraries() {
    local file name
    for file in "$@"; do
        for name in $(patchelf --print-needed "$file"); do
            if [[ -f $bundled/lib/$name ]]; then
                echo "$name"
                needed_libraries "$bundled/lib/$name"
            fi
        done
    done | sort --unique
}

# bundle PREFIX FOLDER FILE... copies files of $bundled into the folder, with their notices.
bundle() {
    local prefix=$1 folder=$2 file
    shift 2
    mkdir -p "$folder"
    for file in "$@"; do
        strip --strip-unneeded -o "$folder/${file##*/}" "$bundled/$file"
    done
    local IFS=';'
    cmake -DFOLDER="$prefix/share/doc/weft/notices" -DFILES="${*/#/$bundled/}" -P "$root/cmake/Notices.cmake"
}

# The host may have loaded another hwloc or libxml2, as MPI does. So the driver's copies get file
# names and symbols of their own, and neither side can end up with the other's.
bundle_driver_libraries() {
    local prefix=$1 folder=$1/lib/weft names name renames=()
    mapfile -t names < <(needed_libraries "$folder/libweft.so")
    bundle "$prefix" "$folder" "${names[@]/#/lib/}"
    for name in "${names[@]}"; do
        renames+=(--replace-needed "$name" "libweft-${name#lib}")
        mv "$folder/$name" "$folder/libweft-${name#lib}"
        patchelf --set-soname "libweft-${name#lib}" "$folder/libweft-${name#lib}"
    done
    nm --dynamic --defined-only --without-symbol-versions "$folder"/libweft-* |
        awk '$2 ~ /[BDRT]/ && $3 !~ /^_(init|fini|end|edata|_bss_start)$/ { print $3, "weft_" $3 }' |
        sort --unique >"$stage/symbols"
    local file
    for file in "$folder"/libweft{.so,-*} "$prefix/bin/weft"; do
        patchelf "${renames[@]}" "$file"
        patchelf --rename-dynamic-symbols "$stage/symbols" "$file"
    done
}

# install_portable PREFIX
# shellcheck disable=SC2016 # $ORIGIN is for the dynamic linker
install_portable() {
    local prefix=$1 file
    build_portable
    cmake --install "$portable" --prefix "$prefix" --strip >/dev/null
    rm -r "${prefix:?}/etc"
    bundle_driver_libraries "$prefix"
    for file in "$prefix"/lib/weft/*; do
        patchelf --set-rpath '$ORIGIN' "$file"
    done
    patchelf --set-rpath '$ORIGIN/../lib/weft' "$prefix/bin/weft"
    # For `weft run`, on a system that has no loader.
    bundle "$prefix" "$prefix/lib/weft/loader" lib/libOpenCL.so.1
}

# The programs' run path is $ORIGIN/../lib already.
bundle_spirv_tools() {
    local prefix=$1 programs=(bin/llvm-spirv-19 bin/spirv-val) names
    mapfile -t names < <(needed_libraries "${programs[@]/#/$bundled/}")
    bundle "$prefix" "$prefix/lib/weft/spirv/bin" "${programs[@]}"
    bundle "$prefix" "$prefix/lib/weft/spirv/lib" "${names[@]/#/lib/}"
}

# register_in_wheel TREE DATA. A wheel holds no links, and cannot know where it will be installed.
# shellcheck disable=SC2016
register_in_wheel() {
    local libraries=$1/pyopencl/.libs vendors=$2/etc/OpenCL/vendors
    mkdir -p "$libraries" "$vendors"
    # A conda environment's loader lies in PREFIX/lib.
    echo '$ORIGIN/weft/libweft.so' >"$vendors/weft.icd"
    # The loader in PyOpenCL's wheel looks for drivers beside itself. It gets an empty library that
    # depends on the driver, up from PREFIX/lib/pythonX.Y/site-packages or from pip's --target.
    echo libweft-pyopencl.so >"$libraries/weft.icd"
    "$conda_tools/bin/$(uname -m)-conda-linux-gnu-gcc" -shared -nostdlib -o "$libraries/libweft-pyopencl.so" \
        -Wl,--no-as-needed,-rpath,'$ORIGIN/../../../../../lib/weft:$ORIGIN/../../lib/weft' \
        -L"$2/lib/weft" -lweft
}
