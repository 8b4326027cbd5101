foreach(name integer real conversion)
    weft_add_test(builtins ${name} ${name}_test.c formulas.c)
endforeach()
weft_add_test(builtins image image_test.c texels.c)
foreach(name kernels sub_group shared_memory)
    weft_add_test(builtins ${name} ${name}_test.c)
endforeach()

if(TARGET builtins)
    cmake_path(GET WEFT_TOOL_clang PARENT_PATH tools)
    # Between them, these versions have the named and the generic address spaces.
    foreach(version CL1.2 CL3.0)
        add_test(NAME builtins/all_of_${version}
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every_builtin.sh ${tools} ${PROJECT_SOURCE_DIR}
                         ${PROJECT_BINARY_DIR}/kernels/builtins/builtins.a ${version})
        set_tests_properties(builtins/all_of_${version} PROPERTIES LABELS builtins)
    endforeach()
endif()
