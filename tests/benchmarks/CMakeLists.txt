# Debian's NumPy belongs to Debian's Python, which may not be the first on PATH.
if(TARGET machine_limits AND NOT WEFT_PREBUILT_COMPILER)
    add_test(NAME benchmarks/harness
             COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/harness_test.py)
    set_tests_properties(benchmarks/harness PROPERTIES LABELS benchmarks TIMEOUT 300 ENVIRONMENT
        "PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks;BUILD_FOLDER=${PROJECT_BINARY_DIR}")
endif()
