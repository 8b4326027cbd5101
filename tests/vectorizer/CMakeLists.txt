if(WIN32)
    weft_add_tests(vectorizer)
    weft_add_runs(vectorizer/trap WEFT_CPU=x86-64 WEFT_CPU=x86-64-v3 WEFT_WIDTH=32)
    get_directory_property(tests TESTS)
    set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT WEFT_CACHE=0 WEFT_LOG=errors)
    set_property(TEST ${tests} PROPERTY FAIL_REGULAR_EXPRESSION "trying scalar code")
    return()
elseif(TARGET weft-opt)
    weft_add_tests(vectorizer)
    target_link_libraries(vectorizer_target_test PRIVATE weft_link_${WEFT_KERNEL_FORMAT})
    weft_add_command(vectorizer/target/sve256 vectorizer_target_test 8 neoverse-v1 max,sve256=on)
else()
    weft_add_tests(vectorizer EXCEPT target)
endif()
target_link_libraries(vectorizer_helpers PUBLIC builtins_helpers)
include(Guest.cmake)

# The random kernels' reference is the same source, compiled as C.
set_source_files_properties(host_kernels.c TARGET_DIRECTORY vectorizer_helpers
                            PROPERTIES COMPILE_DEFINITIONS CLANG="${WEFT_CLANG}")
set_target_properties(vectorizer_random_test PROPERTIES ENABLE_EXPORTS ON)

set(runs WEFT_WIDTH=1 WEFT_WIDTH=8 WEFT_WIDTH=32 WEFT_PASSES=vector,transposed,wider
    WEFT_PASSES=vector,cautious,narrower WEFT_PASSES=quick)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND runs WEFT_CPU=x86-64-v2 WEFT_CPU=x86-64-v3 WEFT_CPU=x86-64-v4)
endif()
foreach(test vectorizer/trap vectorizer/loose_code vectorizer/lockstep)
    weft_add_runs(${test} ${runs})
    # Code from the cache, or scalar code in place of vector code that failed, would prove nothing.
    list(TRANSFORM runs PREPEND ${test}/ OUTPUT_VARIABLE tests)
    set_property(TEST ${test} ${tests} APPEND PROPERTY ENVIRONMENT WEFT_CACHE=0 WEFT_LOG=errors)
    set_property(TEST ${test} ${tests} APPEND PROPERTY ENVIRONMENT_MODIFICATION
                 WEFT_PASSES=string_append:,verify)
    set_property(TEST ${test} ${tests} PROPERTY FAIL_REGULAR_EXPRESSION "trying scalar code")
endforeach()
