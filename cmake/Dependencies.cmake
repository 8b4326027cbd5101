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
weft_require(find_path WEFT_HWLOC_INCLUDE libhwloc-dev hwloc.h)
weft_require(find_path WEFT_XXHASH_INCLUDE libxxhash-dev xxhash.h)
weft_require(find_path WEFT_SPIRV_INCLUDE spirv-headers spirv/unified1/spirv.h)
set(includes ${WEFT_HWLOC_INCLUDE} ${WEFT_OPENCL_INCLUDE} ${WEFT_XXHASH_INCLUDE} ${WEFT_SPIRV_INCLUDE})
# Named on the command line, the C library's headers would come before the C++ library's.
list(REMOVE_ITEM includes ${CMAKE_SYSROOT}${CMAKE_OSX_SYSROOT}/usr/include)
include_directories(SYSTEM ${includes})

# A cross build takes LLVM's libraries from the first, and runs the programs of the second.
find_path(WEFT_LLVM_ROOT lib/clang/22/include/opencl-c-base.h DOC "Where LLVM, Clang and LLD 22 are"
          HINTS /usr/lib/llvm-22 /usr/lib64/llvm22 ${CMAKE_PREFIX_PATH} /usr/local /usr NO_DEFAULT_PATH)
if(NOT WEFT_LLVM_TOOLS)
    set(WEFT_LLVM_TOOLS ${WEFT_LLVM_ROOT})
endif()
set(in_llvm PATHS ${WEFT_LLVM_ROOT} PATH_SUFFIXES include lib lib64 NO_DEFAULT_PATH)
set(in_llvm_tools PATHS ${WEFT_LLVM_TOOLS} PATH_SUFFIXES bin libexec/llvm NO_DEFAULT_PATH)
weft_require(find_program WEFT_CLANG clang-22 clang ${in_llvm_tools})

if(NOT WEFT_PREBUILT_COMPILER AND NOT WEFT_LLVM_IS_FOREIGN)
    weft_require(find_path WEFT_LLVM_HEADERS llvm-22-dev llvm-c/Core.h ${in_llvm})
    weft_require(find_path WEFT_CLANG_HEADERS libclang-22-dev clang/Basic/Version.h ${in_llvm})
    weft_require(find_path WEFT_LLD_HEADERS liblld-22-dev lld/Common/Driver.h ${in_llvm})
    weft_require(find_library WEFT_CLANG_LIBRARY libclang-cpp22-dev clang-cpp ${in_llvm})
endif()

if(WEFT_TESTS)
    weft_require(find_library WEFT_CMOCKA libcmocka-dev cmocka)
    find_program(WEFT_FILECHECK FileCheck ${in_llvm_tools})
    # Debian's NumPy belongs to Debian's Python, which may not be the first on PATH.
    find_program(WEFT_PYTHON python3 HINTS /usr/bin)
endif()
