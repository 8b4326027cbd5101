weft_add_test(vectorizer random random_test.c generator.c grammar.c features.c random_images.c
              child.c ../builtins/texels.c)

weft_add_test(vectorizer trap trap_test.c traps.c trap_words.c host_range.c)

# Code from the cache, or scalar code in place of vector code that failed, would prove nothing.
function(check_traps_with test)
    set(variables WEFT_CACHE=0 WEFT_LOG=errors ${ARGN})
    set_tests_properties(${test} PROPERTIES LABELS vectorizer TIMEOUT 300
                         ENVIRONMENT "${variables}" FAIL_REGULAR_EXPRESSION "trying scalar code")
endfunction()

check_traps_with(vectorizer/trap)
set(runs WEFT_WIDTH=1 WEFT_WIDTH=8 WEFT_WIDTH=32)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND runs WEFT_CPU=x86-64-v2)
endif()
foreach(run IN LISTS runs)
    add_test(NAME vectorizer/trap/${run} COMMAND vectorizer_trap_test)
    check_traps_with(vectorizer/trap/${run} ${run})
endforeach()

if(TARGET weft_compiler_core)
    weft_add_test(vectorizer target target_test.c emulator.c traps.c trap_words.c host_range.c)
    target_link_libraries(vectorizer_target_test PRIVATE weft_compiler_core)
    include(Guest.cmake)
endif()
weft_add_test(vectorizer choice choice_test.c report.c)
weft_add_test(vectorizer feature feature_test.c report.c)

if(TARGET weft_compiler_core AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_test(NAME vectorizer/instructions
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/instructions.sh ${PROJECT_BINARY_DIR}/bin/weft)
    set_tests_properties(vectorizer/instructions PROPERTIES LABELS vectorizer)
endif()
weft_add_test(vectorizer small_buffer small_buffer_test.c)
weft_add_test(vectorizer contest contest_test.c)
target_link_libraries(vectorizer_contest_test PRIVATE weft_driver)
