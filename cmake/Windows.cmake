# A toolchain file: Debian's mingw builds for Windows, with the libraries of scripts/port-libraries,
# and the tests run under wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
include(${CMAKE_CURRENT_LIST_DIR}/Cross.cmake)
weft_use_port_libraries(windows)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# Debian 12's mingw links to the old msvcrt, so the script puts the Universal C Runtime in its place.
add_compile_definitions(_UCRT)
foreach(kind EXE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static \"-L${CMAKE_FIND_ROOT_PATH}/usr/lib\"")
endforeach()
# Its POSIX threads, which only the tests use, are built for msvcrt too.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wl,--defsym=_setjmp=__intrinsic_setjmpex")
