/* cl_intel_devicelib_assert: what the `assert` of SYCL and OpenMP calls when it fails. */
#include "kernels/builtins/primitives.h"

__attribute__((cold)) void __devicelib_assert_fail(const char *expression, const char *file,
                                                   int line, const char *function, size_t global_x,
                                                   size_t global_y, size_t global_z, size_t local_x,
                                                   size_t local_y, size_t local_z)
{
    struct weft_assertion assertion = {
        expression,
        file,
        function,
        line,
        {global_x, global_y, global_z},
        {local_x, local_y, local_z},
    };
    __weft_serve(WEFT_SERVICE_FAIL_ASSERTION, (ulong)&assertion, 0, 0, 0);
}
