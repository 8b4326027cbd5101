if(NOT TARGET machine_limits OR WEFT_PREBUILT_COMPILER)
    weft_add_tests(benchmarks EXCEPT harness scaling)
    return()
endif()
weft_add_tests(benchmarks)
set_property(TEST benchmarks/harness APPEND PROPERTY
             ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks)
