#!/bin/sh
# Checks that the library defines every builtin that Clang declares for Weft's features: it calls
# each prototype of opencl-c.h as the front end would, and looks for the symbols that this needs.
#
#     every_builtin.sh LLVM_TOOLS_FOLDER SOURCE_FOLDER ARCHIVE LANGUAGE_VERSION
set -eu
tools=$1 source=$2 archive=$3 version=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

features=$(sed -n 's/^ *X(\([a-z_0-9]*\),.*/,+\1/p' "$source/include/weft/language.h" | tr -d '\n')
clang()
{
    "$tools/clang" --target=spir64 -cl-std="$version" -Xclang -cl-ext="-all$features" -w -x cl "$@"
}

# A prototype is dumped as: FunctionDecl ADDRESS <RANGE> PLACE NAME 'RESULT (TYPE, TYPE)'
# By mistake, Clang 22 declares block writes to read-only images.
clang /dev/null -cl-no-stdinc -include opencl-c.h -fsyntax-only -Xclang -ast-dump |
    awk -F "'" '
        BEGIN { print "#pragma OPENCL EXTENSION cl_khr_fp16 : enable" }
        /^.-FunctionDecl/ && $2 !~ /\.\.\./ && !/block_write.*read_only/ {
            name = words[split($1, words, " ")]
            match($2, /\(.*\)/)
            count = split(substr($2, RSTART + 1, RLENGTH - 2), types, ", ")
            parameters = arguments = ""
            for (i = 1; i <= count && types[i] != "void"; i++) {
                parameters = parameters (i > 1 ? ", " : "") types[i] " a" i
                arguments = arguments (i > 1 ? ", " : "") "a" i
            }
            printf "void call%d(%s) { %s(%s); }\n", NR, parameters, name, arguments
        }' >"$work/calls.cl"
clang "$work/calls.cl" -cl-no-stdinc -Xclang -fdeclare-opencl-builtins -ferror-limit=0 \
    -include "$source/kernels/compiler/frontend/prelude.cl" -O0 -c -emit-llvm -o "$work/calls.bc"

"$tools/llvm-nm" -j --undefined-only "$work/calls.bc" "$archive" | grep '^_Z' | grep -v __weft_ |
    sort -u >"$work/needed"
"$tools/llvm-nm" -j --extern-only --defined-only "$archive" | grep '^_Z' | sort >"$work/defined"
{
    comm -23 "$work/needed" "$work/defined" | sed 's/^/missing: /'
    uniq -d "$work/defined" | sed 's/^/defined twice: /'
} | "$tools/llvm-cxxfilt" | tee "$work/faults"

echo "$version needs $(wc -l <"$work/needed") functions"
test "$(wc -l <"$work/needed")" -gt 10000 && test ! -s "$work/faults"
