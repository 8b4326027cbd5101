# The built and the installed product, as a user meets them. The OpenMP executor links one more library.
if(NOT WEFT_PREBUILT_COMPILER AND NOT WEFT_OPENMP)
    set(names aarch64 library command installation trace explain debugger profiler unchecked
              emulator)
    add_executable(debugged_host debugging/host.c)
    target_link_libraries(debugged_host PRIVATE example)
    if(TARGET mpi_stencil)
        list(APPEND names mpi)
    endif()
    foreach(name IN LISTS names)
        add_test(NAME product/${name}
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR})
        set_tests_properties(product/${name} PROPERTIES LABELS product TIMEOUT 300
                             SKIP_RETURN_CODE 77)
    endforeach()
    add_test(NAME product/sub_devices COMMAND sub_devices)
    set_tests_properties(product/sub_devices PROPERTIES LABELS product TIMEOUT 300 ENVIRONMENT
        "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/weft.icd;WEFT_THREADS=2;WEFT_CACHE=0")
endif()
