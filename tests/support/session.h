/* What a test of the API starts from: Weft, opened through the loader, and short ways to build and
 * launch kernels. Each helper fails the running test if its calls fail.
 *
 *     return cmocka_run_group_tests(tests, session_open, session_close);
 *
 * Before main, the loader is pointed at this build alone, and the cache at a folder inside it.
 * Tuning is off, so that small launches get the full code, and none depends on timing. */
#pragma once

#include "weft/opencl.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka does not tell the analyzer that a failed assertion ends the test. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_abort())
#define assert_non_null(pointer) assert_true(pointer)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define assert_status(call, expected) assert_int_equal((cl_int)(call), (cl_int)(expected))
#define assert_success(call) assert_status(call, CL_SUCCESS)

struct session {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order */
};

extern struct session session;

int session_open(void **state);
int session_close(void **state);

/* The last message that the context's callback got on this thread. */
const char *last_message(void);
void assert_message_has(const char *words);

/* `options` may be NULL. A failed build prints its log. */
cl_program build_program(const char *source, const char *options);
cl_kernel build_kernel(const char *source, const char *options, const char *name);

/* `contents` may be NULL. */
cl_mem create_buffer(size_t size, const void *contents);
void read_buffer(cl_mem buffer, size_t size, void *contents);

#define SET_ARGUMENT(kernel, index, variable)                                                      \
    assert_success(clSetKernelArg(kernel, index, sizeof(__typeof__(variable)), &(variable)))

/* Runs a kernel and waits for it. A NULL `local_size`, or 0, leaves the choice to the driver. */
void launch(cl_kernel kernel, cl_uint dimensions, const size_t *global_size,
            const size_t *local_size);
void launch_1d(cl_kernel kernel, size_t global_size, size_t local_size);

void *extension_function(const char *name);

/* An extension's function, with its own type: EXTENSION(clMemFreeINTEL)(context, pointer). */
#define EXTENSION(name) ((__typeof__(&(name)))extension_function(#name))
