if(TARGET weft_compiler_core)
    weft_add_tests(vectorizer)
    target_link_libraries(vectorizer_target_test PRIVATE weft_compiler_core)
else()
    weft_add_tests(vectorizer EXCEPT target)
endif()
target_link_libraries(vectorizer_helpers PUBLIC builtins_helpers)
include(Guest.cmake)

set(runs WEFT_WIDTH=1 WEFT_WIDTH=8 WEFT_WIDTH=32)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND runs WEFT_CPU=x86-64-v2)
endif()
weft_add_runs(vectorizer/trap ${runs})

# Code from the cache, or scalar code in place of vector code that failed, would prove nothing.
list(TRANSFORM runs PREPEND vectorizer/trap/)
set_property(TEST vectorizer/trap ${runs} APPEND PROPERTY ENVIRONMENT WEFT_CACHE=0 WEFT_LOG=errors)
set_property(TEST vectorizer/trap ${runs} PROPERTY FAIL_REGULAR_EXPRESSION "trying scalar code")
