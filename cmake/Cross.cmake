# What the toolchain files for other machines share: libraries come from their own folder, and
# programs from this machine.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
set(CMAKE_DISABLE_FIND_PACKAGE_OpenMP ON)
set(WEFT_LLVM_TOOLS /usr/lib/llvm-22)

# There is no LLVM for these systems, so the compiler's sources are only compiled, with this machine's
# headers and the builtins of its build/. Nor is there a loader, and tests/ports has a stand-in.
macro(weft_use_port_libraries system)
    cmake_path(SET CMAKE_FIND_ROOT_PATH NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/${system}/sysroot)
    set(CMAKE_PREFIX_PATH /usr)
    set(WEFT_LLVM_IS_FOREIGN ON)
    cmake_path(SET WEFT_LINUX_BUILD NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build)
    set(WEFT_LLVM_ROOT ${WEFT_LLVM_TOOLS} CACHE PATH "")
    set(WEFT_OPENCL_LOADER direct_loader)
endmacro()
