# weft-compiler, and libraries of all but its main function for tests to link.

# Some systems have no static Clang, and the static link below needs an ELF linker.
get_filename_component(llvm_library_folder "${WEFT_CLANG_LIBRARY}" DIRECTORY)
set(is_only_shared ON)
if(EXISTS ${llvm_library_folder}/libclangBasic.a AND WEFT_KERNEL_FORMAT STREQUAL elf)
    set(is_only_shared OFF)
endif()
option(WEFT_SHARED_LLVM "Use the shared LLVM: the compiler links faster and starts slower" ${is_only_shared})

weft_require(find_program WEFT_LLVM_CONFIG llvm-22 llvm-config ${in_llvm_tools})
weft_require(find_program WEFT_LLD lld-22 ld.lld ${in_llvm_tools})
if(NOT WEFT_LLVM_IS_FOREIGN)
    weft_require(find_library WEFT_ZLIB zlib1g-dev z)
    weft_require(find_library WEFT_ZSTD libzstd-dev zstd)
endif()

function(ask_llvm variable)
    execute_process(COMMAND ${WEFT_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                    COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()

weft_embed(library.c BUILTINS_PATH ${WEFT_BUILTINS})
weft_embed(frontend/source.c BASE_HEADER_PATH ${WEFT_LLVM_ROOT}/lib/clang/22/include/opencl-c-base.h
           PRELUDE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/frontend/prelude.cl)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/compiler/(main\\.c|link/[^/]*)$")
add_library(weft_compiler_core STATIC ${sources} link/link.c)
target_include_directories(weft_compiler_core SYSTEM PUBLIC ${WEFT_LLVM_ROOT}/include)
target_compile_options(weft_compiler_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
target_link_directories(weft_compiler_core PUBLIC ${llvm_library_folder})
target_link_options(weft_compiler_core PUBLIC -B${WEFT_LLVM_TOOLS}/bin -fuse-ld=lld)
target_link_libraries(weft_compiler_core PUBLIC weft_base lldCommon ${WEFT_ZLIB} ${WEFT_ZSTD} m)

if(WEFT_SHARED_LLVM)
    ask_llvm(llvm_libraries --link-shared --libs)
    target_link_libraries(weft_compiler_core PUBLIC clang-cpp ${llvm_libraries})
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

include(link/Formats.cmake)

add_library(weft_compiler_main OBJECT main.c)
add_library(weft_opt_main OBJECT ../opt/main.c)
target_link_libraries(weft_compiler_main PRIVATE weft_compiler_core)
target_link_libraries(weft_opt_main PRIVATE weft_compiler_core)
set_target_properties(weft_link_${WEFT_KERNEL_FORMAT} PROPERTIES EXCLUDE_FROM_ALL OFF)
if(WEFT_LLVM_IS_FOREIGN)
    return()
endif()
add_dependencies(weft_compiler_core builtins)

# weft_add_compiler(SUFFIX FORMAT [EXCLUDE_FROM_ALL]) adds weft-compiler and weft-opt for a format of
# kernels. The second is for developers and the passes' tests, and is not installed.
function(weft_add_compiler suffix format)
    add_executable(weft-compiler${suffix} ${ARGN} $<TARGET_OBJECTS:weft_compiler_main>)
    add_executable(weft-opt${suffix} ${ARGN} $<TARGET_OBJECTS:weft_opt_main>)
    target_link_libraries(weft-compiler${suffix} PRIVATE weft_link_${format})
    target_link_libraries(weft-opt${suffix} PRIVATE weft_link_${format})
    set_target_properties(weft-compiler${suffix} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
    set_target_properties(weft-opt${suffix} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
endfunction()

weft_add_compiler("" ${WEFT_KERNEL_FORMAT})
weft_add_compiler(-windows coff EXCLUDE_FROM_ALL)
weft_add_compiler(-macos macho EXCLUDE_FROM_ALL)
add_dependencies(weft weft-compiler)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    # An emulated driver starts its compiler on the real machine, so a script takes the compiler's place.
    set_target_properties(weft-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
    file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/weft-compiler
         CONTENT "#!/bin/sh\nexec '${emulator}' '${CMAKE_CURRENT_BINARY_DIR}/weft-compiler' \"$@\"\n")
    file(CHMOD ${CMAKE_BINARY_DIR}/weft-compiler PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
