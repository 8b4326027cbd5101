# A toolchain file: Debian's Clang builds for AArch64 against the folder that scripts/sysroot fills,
# and the tests run under QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
cmake_path(SET CMAKE_SYSROOT NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/aarch64/sysroot)
include(${CMAKE_CURRENT_LIST_DIR}/Cross.cmake)
set(CMAKE_C_COMPILER ${WEFT_LLVM_TOOLS}/bin/clang)
set(CMAKE_CXX_COMPILER ${WEFT_LLVM_TOOLS}/bin/clang++)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_LINKER ${WEFT_LLVM_TOOLS}/bin/ld.lld)
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()

set(WEFT_LLVM_ROOT ${CMAKE_SYSROOT}/usr/lib/llvm-22 CACHE PATH "")

# The variable QEMU_CPU picks the emulated CPU.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${CMAKE_SYSROOT})
