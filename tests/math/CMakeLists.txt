weft_require(find_library WEFT_MPFR libmpfr-dev mpfr)
weft_add_tests(math)
target_link_libraries(math_helpers PUBLIC ${WEFT_MPFR})

# The oldest CPU of its architecture may lack fused multiply-add and rounding instructions.
weft_add_runs(math/accuracy WEFT_CPU=generic)
