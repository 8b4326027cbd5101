#!/usr/bin/env bash
# Sourced by the scripts that take packages from conda-forge, which needs no root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
conda_tools=$root/build/tools
# If this file exists, build/ is built with those tools and not with the system's.
conda_mark=$root/build/built-with-conda

# Prints the path of micromamba, mamba or conda, or fails. In a user's shell they are often functions.
conda_command() {
    local name
    for name in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
        type -P "$name" && return
    done
}

# conda_install PREFIX PACKAGE... makes an environment, or adds to it what it was not yet asked for.
# The environment keeps to the constraint in $conda_pin, if that is set.
conda_install() {
    local prefix=$1 conda
    shift
    local asked=$prefix/conda-meta/asked
    local options=(--yes --quiet --prefix "$prefix" --override-channels --channel conda-forge)
    if [[ -f $asked ]] && ! printf '%s\n' "$@" | grep -qvxFf "$asked"; then
        return
    elif ! conda=$(conda_command); then
        echo "This needs micromamba, mamba or conda, to install $* from conda-forge." >&2
        return 1
    fi
    echo "Installing from conda-forge into $prefix: $*" >&2
    [[ -d $prefix/conda-meta ]] || "$conda" create "${options[@]}" >&2 || return
    [[ -z ${conda_pin:-} ]] || echo "$conda_pin" >"$prefix/conda-meta/pinned"
    "$conda" install "${options[@]}" "$@" >&2 && printf '%s\n' "$@" >>"$asked"
}

# dependencies debian|fedora|conda [DEBIAN_NAME...] prints that column of dependencies.txt, for the
# build and for the named packages.
dependencies() {
    local source=$1 purpose debian fedora conda
    shift
    # shellcheck disable=SC2034 # the columns are read by name
    while read -r purpose debian fedora conda; do
        if [[ $purpose == build || ($purpose == other && " $* " == *" $debian "*) ]]; then
            [[ ${!source} == - ]] || tr , '\n' <<<"${!source}"
        fi
    done < <(sed "s/ARCH/$(uname -m | sed s/x86_64/64/)/g" "$root/scripts/dependencies.txt")
}

# conda_install_tools [DEBIAN_NAME...] installs the compilers and libraries of cmake/Conda.cmake.
conda_install_tools() {
    local packages
    mapfile -t packages < <(dependencies conda "$@")
    conda_install "$conda_tools" "${packages[@]}"
    # This GCC gives all that it links a run path, unquoted, which fails in a folder with spaces.
    sed --in-place 's/%{!static:-rpath [^}]*}//' "$conda_tools"/lib/gcc/*/*/specs
}

# Lets the commands that follow find the tools with which build/ is built.
use_build_tools() {
    if [[ -f $conda_mark ]]; then
        export PATH=$conda_tools/bin:$PATH CMAKE_TOOLCHAIN_FILE=$root/cmake/Conda.cmake
    fi
}
