weft_add_tests(builtins)

if(TARGET builtins)
    cmake_path(GET WEFT_CLANG PARENT_PATH tools)
    # Between them, these versions have the named and the generic address spaces.
    foreach(version CL1.2 CL3.0)
        weft_add_command(builtins/all_of_${version} ${CMAKE_CURRENT_SOURCE_DIR}/every_builtin.sh
                         ${tools} ${PROJECT_SOURCE_DIR}
                         ${PROJECT_BINARY_DIR}/kernels/builtins/builtins.a ${version})
    endforeach()
endif()
