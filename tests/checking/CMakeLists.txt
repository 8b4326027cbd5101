weft_add_tests(checking)
weft_add_runs(checking/check WEFT_WIDTH=1)
weft_add_runs(checking/all WEFT_WIDTH=1)

# Scalar code in place of vector code that failed to compile would pass too.
set_tests_properties(checking/check checking/all PROPERTIES
                     ENVIRONMENT "WEFT_CACHE=0;WEFT_LOG=build;WEFT_PASSES=verify"
                     FAIL_REGULAR_EXPRESSION "trying scalar code")
