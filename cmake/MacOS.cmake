# A toolchain file: Debian's Clang builds for macOS, with the headers and libraries of
# scripts/port-libraries. Nothing that it makes can run here.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_SYSTEM_VERSION 23.4)
include(${CMAKE_CURRENT_LIST_DIR}/Cross.cmake)
weft_use_port_libraries(macos)
set(CMAKE_OSX_SYSROOT ${CMAKE_FIND_ROOT_PATH} CACHE PATH "")
set(CMAKE_C_COMPILER ${WEFT_LLVM_TOOLS}/bin/clang)
set(CMAKE_CXX_COMPILER ${WEFT_LLVM_TOOLS}/bin/clang++)
set(CMAKE_C_COMPILER_TARGET arm64-apple-macos14.4)
set(CMAKE_CXX_COMPILER_TARGET arm64-apple-macos14.4)
set(CMAKE_INSTALL_NAME_TOOL ${WEFT_LLVM_TOOLS}/bin/llvm-install-name-tool)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
foreach(kind EXE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()

# Zig's copy of libc++ leaves its configuration to the command line.
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem \"${CMAKE_OSX_SYSROOT}/usr/include/libcxx\"")
foreach(setting ABI_VERSION=1 HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE HAS_THREADS=1 HAS_MONOTONIC_CLOCK=1
                HAS_LOCALIZATION=1 HAS_WIDE_CHARACTERS=1 HAS_FILESYSTEM=1 HAS_RANDOM_DEVICE=1
                PSTL_BACKEND_SERIAL)
    string(APPEND CMAKE_CXX_FLAGS_INIT " -D_LIBCPP_${setting}")
endforeach()
