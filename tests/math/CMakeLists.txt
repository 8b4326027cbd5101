weft_add_test(math accuracy accuracy_test.c functions.c samples.c)
weft_add_test(math overloads overloads_test.c functions.c samples.c)
target_link_libraries(math_accuracy_test PRIVATE ${WEFT_MPFR})
target_link_libraries(math_overloads_test PRIVATE ${WEFT_MPFR})

# The oldest CPU of its architecture may lack fused multiply-add and rounding instructions.
add_test(NAME math/accuracy_on_generic_cpu COMMAND math_accuracy_test)
set_tests_properties(math/accuracy_on_generic_cpu PROPERTIES
    LABELS math TIMEOUT 300 ENVIRONMENT WEFT_CPU=generic)
