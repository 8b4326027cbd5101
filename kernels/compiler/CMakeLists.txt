# weft-compiler, and a library of all but its main function for tests to link.

# Some systems have no static Clang.
cmake_path(GET WEFT_CLANG_LIBRARY PARENT_PATH llvm_library_folder)
set(is_only_shared ON)
if(EXISTS ${llvm_library_folder}/libclangBasic.a)
    set(is_only_shared OFF)
endif()
option(WEFT_SHARED_LLVM "Use the shared LLVM: the compiler links faster and starts slower" ${is_only_shared})

weft_require(find_program WEFT_LLVM_CONFIG llvm-22 llvm-config ${in_llvm_tools})
weft_require(find_program WEFT_LLD lld-22 ld.lld ${in_llvm_tools})
weft_require(find_library WEFT_ZLIB zlib1g-dev z)
weft_require(find_library WEFT_ZSTD libzstd-dev zstd)

function(ask_llvm variable)
    execute_process(COMMAND ${WEFT_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                    COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()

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

set(builtins_archive ${CMAKE_BINARY_DIR}/kernels/builtins/builtins.a)
set(clang_base_header ${WEFT_LLVM_ROOT}/lib/clang/22/include/opencl-c-base.h)
set(prelude ${CMAKE_CURRENT_SOURCE_DIR}/frontend/prelude.cl)
set_source_files_properties(embedded.c PROPERTIES
    OBJECT_DEPENDS "${builtins_archive};${helper_object};${clang_base_header};${prelude}"
    COMPILE_DEFINITIONS "BUILTINS_PATH=\"${builtins_archive}\";HELPERS_PATH=\"${helper_object}\";\
BASE_HEADER_PATH=\"${clang_base_header}\";PRELUDE_PATH=\"${prelude}\"")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(weft_compiler_core STATIC ${sources})
add_dependencies(weft_compiler_core builtins)
target_include_directories(weft_compiler_core SYSTEM PUBLIC ${WEFT_LLVM_ROOT}/include)
target_compile_options(weft_compiler_core PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
target_link_directories(weft_compiler_core PUBLIC ${llvm_library_folder})
target_link_options(weft_compiler_core PUBLIC -B${WEFT_LLVM_TOOLS}/bin -fuse-ld=lld)
target_link_libraries(weft_compiler_core PUBLIC weft_base lldELF lldCommon ${WEFT_ZLIB} ${WEFT_ZSTD} m)

if(WEFT_SHARED_LLVM)
    target_link_libraries(weft_compiler_core PUBLIC clang-cpp LLVM)
else()
    # Loading and relocating the shared LLVM takes longer than compiling a small kernel.
    set(generators aarch64)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        list(APPEND generators x86)
    endif()
    ask_llvm(llvm_libraries --link-static --libs ${generators} coverage frontenddriver lto option
             passes dtlto windowsdriver)
    list(FILTER llvm_libraries EXCLUDE REGEX Polly)
    set(clang_libraries Frontend CodeGen Driver Options Parse Sema Serialization APINotes Analysis
        AnalysisLifetimeSafety ASTMatchers AST Edit Lex Support Basic)
    list(TRANSFORM clang_libraries PREPEND clang)
    target_link_libraries(weft_compiler_core PUBLIC ${clang_libraries} ${llvm_libraries})
    target_link_options(weft_compiler_core PUBLIC -no-pie -static-libstdc++ -static-libgcc
                        LINKER:--gc-sections,-z,keep-text-section-prefix)

    # LLD registers every target and plugin, for link-time optimization. Those left out do nothing.
    ask_llvm(targets --targets-built)
    set(absent "_Z18getPollyPluginInfov = linker_absent_target;\n")
    foreach(target ${targets})
        foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
            string(APPEND absent "PROVIDE(LLVMInitialize${target}${part} = linker_absent_target);\n")
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT absent.ld CONTENT "${absent}")
    target_link_options(weft_compiler_core PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/absent.ld)
endif()

add_executable(weft-compiler main.c)
target_link_libraries(weft-compiler PRIVATE weft_compiler_core)
set_target_properties(weft-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
add_dependencies(weft weft-compiler)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    # An emulated driver starts its compiler on the real machine, so a script takes the compiler's place.
    set_target_properties(weft-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
    file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/weft-compiler
         CONTENT "#!/bin/sh\nexec '${emulator}' '${CMAKE_CURRENT_BINARY_DIR}/weft-compiler' \"$@\"\n")
    file(CHMOD ${CMAKE_BINARY_DIR}/weft-compiler PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

# For developers and the passes' tests; it is not installed.
add_executable(weft-opt ${PROJECT_SOURCE_DIR}/kernels/opt/main.c ${PROJECT_SOURCE_DIR}/kernels/opt/input.c)
target_link_libraries(weft-opt PRIVATE weft_compiler_core)
set_target_properties(weft-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
