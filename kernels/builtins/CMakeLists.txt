# The OpenCL C library, as an archive of small bitcode modules. The compiler loads only the modules
# that a kernel needs, and each costs time in proportion to its number of functions.
#
# NAME.cl is one module. NAME.SET.cl is compiled once for each type of a set below, with T defined as
# that type.
set(types_integers char uchar short ushort int uint long ulong)
set(types_unsigned uchar ushort uint ulong)
set(types_floats float double)
set(types_reals half ${types_floats})
set(types_words int uint long ulong ${types_reals})
set(types_scalars ${types_integers} ${types_reals})

weft_require(find_program WEFT_OPT llvm-22 opt ${in_llvm_tools})
weft_require(find_program WEFT_LLVM_AR llvm-22 llvm-ar ${in_llvm_tools})

# Clang declares either the generic or the named address space overloads. The library has both.
set(compile ${WEFT_CLANG} --target=spir64 -cl-std=CL3.0 -cl-no-stdinc -I${PROJECT_SOURCE_DIR}
    -I${PROJECT_SOURCE_DIR}/include -D__opencl_c_named_address_space_builtins
    -Wall -Werror -ffp-contract=off -cl-fp32-correctly-rounded-divide-sqrt
    -fno-strict-aliasing -O1 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers)

# No pass here invents vector idioms or integers of odd sizes, which would hinder the vectorizer.
set(passes "always-inline,function(lower-expect,sroa,early-cse,simplifycfg,instsimplify,adce,simplifycfg),globaldce")

set(declarations ${CMAKE_CURRENT_BINARY_DIR}/declarations.pch)
add_custom_command(
    OUTPUT ${declarations}
    COMMAND ${compile} -x cl -c -Xclang -emit-pch ${CMAKE_CURRENT_SOURCE_DIR}/declarations.h
            -o ${declarations}
    DEPENDS declarations.h ${WEFT_CLANG}
    VERBATIM)

macro(add_module name source)
    set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
    add_custom_command(
        OUTPUT ${module}
        COMMAND ${compile} ${ARGN} -include-pch ${declarations} -MD -MF ${module}.d -MT ${module}
                -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${module}.raw
        # opt always warns that it has no code generator for spir64.
        COMMAND ${WEFT_OPT} -passes=${passes} -enable-noalias-to-md-conversion=false
                ${module}.raw -o ${module} 2> ${module}.log
        DEPENDS ${source} ${declarations}
        DEPFILE ${module}.d
        VERBATIM)
    list(APPEND modules ${module})
endmacro()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
foreach(source ${sources})
    string(REGEX MATCH "^([^.]+)\\.?(.*)\\.cl$" whole ${source})
    set(type_set "${CMAKE_MATCH_2}")
    string(REPLACE / _ stem ${CMAKE_MATCH_1})
    if(type_set STREQUAL "")
        add_module(${stem} ${source})
    elseif(NOT DEFINED types_${type_set})
        message(FATAL_ERROR "${source}: no set of types is called ${type_set}")
    endif()
    foreach(type ${types_${type_set}})
        add_module(${stem}_${type} ${source} -DT=${type})
    endforeach()
endforeach()

set(archive ${CMAKE_CURRENT_BINARY_DIR}/builtins.a)
add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${WEFT_LLVM_AR} rcsD --format=gnu ${archive} ${modules}
    DEPENDS ${modules}
    VERBATIM)
add_custom_target(builtins ALL DEPENDS ${archive})
