# Each NAME.ll or NAME.clcpp shows that LLVM still needs the work-around of that name.
if(NOT TARGET weft-opt)
    add_custom_target(workarounds_tests)
    return()
endif()
weft_add_tests(workarounds)
file(GLOB files CONFIGURE_DEPENDS *.ll *.clcpp)
foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    weft_add_command(workarounds/${name} bash ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${file})
endforeach()
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT_MODIFICATION
             PATH=path_list_prepend:${WEFT_LLVM_ROOT}/libexec/llvm PATH=path_list_prepend:${WEFT_LLVM_ROOT}/bin)
