# Finds what Weft needs. Anything missing stops the configure step with its Debian package's name.

# weft_require(find_path|find_library|find_program VARIABLE PACKAGE <the finder's arguments>)
function(weft_require finder variable package)
    cmake_language(CALL ${finder} ${variable} ${ARGN})
    if(NOT ${variable})
        message(FATAL_ERROR "${ARGV3} is missing: install the package ${package}, "
                            "or run scripts/setup to install all that Weft needs.")
    endif()
endfunction()

weft_require(find_path WEFT_OPENCL_INCLUDE opencl-c-headers CL/cl_icd.h)
weft_require(find_library WEFT_OPENCL_LOADER ocl-icd-opencl-dev OpenCL)
weft_require(find_library WEFT_HWLOC libhwloc-dev hwloc)
weft_require(find_path WEFT_XXHASH_INCLUDE libxxhash-dev xxhash.h)
weft_require(find_path WEFT_SPIRV_INCLUDE spirv-headers spirv/unified1/spirv.h)
include_directories(SYSTEM ${WEFT_OPENCL_INCLUDE} ${WEFT_XXHASH_INCLUDE})

if(NOT WEFT_PREBUILT_COMPILER)
    set(WEFT_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where LLVM, Clang and LLD 22 are installed")
    set(in_llvm PATHS ${WEFT_LLVM_ROOT} PATH_SUFFIXES bin include NO_DEFAULT_PATH)
    weft_require(find_path WEFT_LLVM_HEADERS llvm-22-dev llvm-c/Core.h ${in_llvm})
    weft_require(find_path WEFT_CLANG_HEADERS libclang-22-dev clang/Basic/Version.h ${in_llvm})
    weft_require(find_path WEFT_LLD_HEADERS liblld-22-dev lld/Common/Driver.h ${in_llvm})
    weft_require(find_program WEFT_CLANG clang-22 clang ${in_llvm})
    weft_require(find_library WEFT_CLANG_LIBRARY libclang-cpp22-dev clang-cpp
                 PATHS ${WEFT_LLVM_ROOT}/lib NO_DEFAULT_PATH)
endif()

if(WEFT_TESTS)
    weft_require(find_library WEFT_CMOCKA libcmocka-dev cmocka)
    weft_require(find_library WEFT_MPFR libmpfr-dev mpfr)
endif()
