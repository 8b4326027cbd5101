# The libraries weft_link_elf, weft_link_coff and weft_link_macho. Each makes a whole compiler of
# weft_compiler_core, and is built only if something needs it.

function(add_format format lld)
    add_library(weft_link_${format} STATIC EXCLUDE_FROM_ALL link/${format}.c link/lld.cpp)
    target_compile_definitions(weft_link_${format} PRIVATE FORMAT=${format})
    target_link_libraries(weft_link_${format} PUBLIC weft_compiler_core ${lld} ${ARGN})
endfunction()

# compile_helper(OBJECT TRIPLE SOURCE) compiles a file of kernels/helpers for another system's kernels.
function(compile_helper object triple source)
    set(source ${PROJECT_SOURCE_DIR}/kernels/helpers/${source})
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
        COMMAND ${WEFT_CLANG} --target=${triple} -O2 -ffreestanding -ffunction-sections -funwind-tables
                -fno-stack-protector -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR} -MD -MF ${object}.d
                -c ${source} -o ${object})
endfunction()

# ELF
# The routines of libgcc that code generation calls where the CPU has no instruction. A literal such
# as 1LL or 1.0L has 128 bits. The modes are si, di and ti for integers of 32, 64 and 128 bits, and
# hf, sf, df and tf for reals of 16 to 128. An architecture's libgcc lacks those that it never needs.
set(helpers divti3 udivti3 modti3 umodti3 multi3 ashlti3 ashrti3 lshrti3 addtf3 subtf3 multf3 divtf3
    eqtf2 netf2 lttf2 letf2 gttf2 getf2 unordtf2 powisf2 powidf2 powitf2)
foreach(real hf sf df tf)
    foreach(narrower IN LISTS narrower_reals)
        list(APPEND helpers extend${narrower}${real}2 trunc${real}${narrower}2)
    endforeach()
    list(APPEND narrower_reals ${real})
    foreach(integer si di ti)
        list(APPEND helpers fix${real}${integer} fixuns${real}${integer} float${integer}${real}
                            floatun${integer}${real})
    endforeach()
endforeach()
list(TRANSFORM helpers PREPEND -u__)
# Each keeps its own section, so that a kernel gets only those that it calls.
set(helper_object ${CMAKE_CURRENT_BINARY_DIR}/helpers.o)
set(helper_options -Wl,--unique=.text)
if(CMAKE_C_COMPILER_TARGET)
    set(helper_options --target=${CMAKE_C_COMPILER_TARGET} --sysroot=${CMAKE_SYSROOT} --ld-path=${WEFT_LLD}
        -Wl,--unique)
endif()
add_custom_command(OUTPUT ${helper_object} VERBATIM
    COMMAND ${CMAKE_C_COMPILER} ${helper_options} -r -nostdlib ${helpers} -lgcc -o ${helper_object})
weft_embed(link/elf.c HELPERS_PATH ${helper_object})
add_format(elf lldELF)

# COFF
set(built ${CMAKE_CURRENT_BINARY_DIR})
set(imports ${CMAKE_CURRENT_LIST_DIR}/ucrtbase.def)
compile_helper(${built}/arithmetic.obj x86_64-pc-windows-msvc arithmetic.c)
compile_helper(${built}/windows.obj x86_64-pc-windows-msvc windows.c)
add_custom_command(OUTPUT ${built}/helpers.lib VERBATIM
    DEPENDS ${imports} ${built}/arithmetic.obj ${built}/windows.obj
    COMMAND ${WEFT_LLD} -flavor link -def:${imports} -machine:x64 -out:ucrtbase.lib
    COMMAND ${WEFT_LLD} -flavor link -lib -out:helpers.lib arithmetic.obj windows.obj ucrtbase.lib)
weft_embed(link/coff.c HELPERS_PATH ${built}/helpers.lib)
set(coff_libraries "")
if(NOT WEFT_SHARED_LLVM)
    ask_llvm(coff_libraries --link-static --libs debuginfopdb libdriver windowsmanifest)
    list(APPEND coff_libraries xml2)
endif()
add_format(coff lldCOFF ${coff_libraries})

# Mach-O
compile_helper(${built}/arithmetic.o arm64-apple-macos14.4 arithmetic.c)
weft_embed(link/macho.c HELPERS_PATH ${built}/arithmetic.o
           IMPORTS_PATH ${CMAKE_CURRENT_LIST_DIR}/libSystem.tbd)
add_format(macho lldMachO)

# Never built: it gives the linter the helpers' compile commands.
add_library(weft_helper_sources OBJECT EXCLUDE_FROM_ALL ../helpers/arithmetic.c ../helpers/windows.c)
target_compile_options(weft_helper_sources PRIVATE -ffreestanding)
