# The built and the installed product, as a user meets them. The OpenMP executor links one more library.
if(NOT WEFT_PREBUILT_COMPILER AND NOT WEFT_OPENMP)
    foreach(name library command installation)
        add_test(NAME product/${name}
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR})
        set_tests_properties(product/${name} PROPERTIES LABELS product TIMEOUT 300)
    endforeach()
endif()
