weft_add_test(checking check check_test.c)
add_test(NAME checking/check/WEFT_WIDTH=1 COMMAND checking_check_test)

# Scalar code in place of vector code that failed to compile would pass too.
set_tests_properties(checking/check PROPERTIES ENVIRONMENT "WEFT_CACHE=0;WEFT_LOG=build"
                     FAIL_REGULAR_EXPRESSION "trying scalar code")
set_tests_properties(checking/check/WEFT_WIDTH=1 PROPERTIES ENVIRONMENT WEFT_WIDTH=1
                     LABELS checking TIMEOUT 300)
