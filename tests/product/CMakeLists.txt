# The built and the installed product, as a user meets them.
if(WEFT_OPENMP)
    weft_add_tests(product EXCEPT library) # the executor links one more library
else()
    weft_add_tests(product)
endif()

add_executable(debugged_host debugging/host.c)
target_link_libraries(debugged_host PRIVATE example)

if(NOT WEFT_OPENMP)
    weft_add_command(product/sub_devices sub_devices)
    set_tests_properties(product/sub_devices PROPERTIES ENVIRONMENT
        "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/weft.icd;WEFT_THREADS=2;WEFT_CACHE=0")
endif()
