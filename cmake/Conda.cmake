# A toolchain file: conda-forge's compilers and libraries in build/tools, and nothing of the system.
# What it builds needs glibc 2.28.
cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/tools)
set(triple ${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${tools}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${tools}/bin/${triple}-g++)

set(CMAKE_PREFIX_PATH ${tools})
set(CMAKE_FIND_ROOT_PATH ${tools} ${tools}/${triple}/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "\"-Wl,-rpath,${tools}/lib\"")
endforeach()

set(WEFT_LLVM_ROOT ${tools} CACHE PATH "")
set(WEFT_ZLIB ${tools}/lib/libz.a CACHE FILEPATH "")
set(WEFT_ZSTD ${tools}/lib/libzstd.a CACHE FILEPATH "")
