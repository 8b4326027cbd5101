/* Opens Weft for a test, and builds and launches its kernels. */
#include "tests/support/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct session session;

static _Thread_local char message[1024];

__attribute__((constructor)) static void select_this_build(void)
{
    setenv("OCL_ICD_VENDORS", WEFT_BUILD_FOLDER "/weft.icd", 1);
    setenv("XDG_CACHE_HOME", WEFT_BUILD_FOLDER "/tests/cache", 1);
    setenv("WEFT_TUNING", "0", 0);
}

/* GCC 12's leak check misreads the thread-local storage of a library that dlopen has loaded. */
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}

#ifdef __SANITIZE_THREAD__
/* It would end a child that starts threads, and sleep in each exit. */
const char *__tsan_default_options(void)
{
    return "die_after_fork=0:atexit_sleep_ms=0";
}

/* glibc frees an ended thread's variables under a lock of its own, which the sanitizer cannot see.
 */
const char *__tsan_default_suppressions(void)
{
    return "race:_dl_deallocate_tls";
}
#endif

static void keep_message(const char *text, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size, (void)user_data;
    snprintf(message, sizeof message, "%s", text);
}

int session_open(void **state)
{
    (void)state;
    char name[64];
    cl_int error;
    assert_success(clGetPlatformIDs(1, &session.platform, NULL));
    assert_success(clGetPlatformInfo(session.platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    assert_string_equal(name, "Weft");
    assert_success(
        clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_DEFAULT, 1, &session.device, NULL));
    session.context = clCreateContext(NULL, 1, &session.device, keep_message, NULL, &error);
    assert_success(error);
    session.queue =
        clCreateCommandQueueWithProperties(session.context, session.device, NULL, &error);
    assert_success(error);
    return 0;
}

int session_close(void **state)
{
    (void)state;
    assert_success(clFinish(session.queue));
    assert_success(clReleaseCommandQueue(session.queue));
    assert_success(clReleaseContext(session.context));
    session = (struct session){0};
    return 0;
}

const char *last_message(void)
{
    return message;
}

void assert_message_has(const char *words)
{
    if (!strstr(message, words))
        fail_msg("the message \"%s\" lacks \"%s\"", message, words);
}

static void print_build_log(cl_program program)
{
    size_t size;
    assert_success(
        clGetProgramBuildInfo(program, session.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = test_malloc(size);
    assert_success(
        clGetProgramBuildInfo(program, session.device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    fputs(log, stderr);
    test_free(log);
}

cl_program build_program(const char *source, const char *options)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(session.context, 1, &source, NULL, &error);
    assert_success(error);
    error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (error != CL_SUCCESS)
        print_build_log(program);
    assert_success(error);
    return program;
}

cl_kernel build_kernel(const char *source, const char *options, const char *name)
{
    cl_int error;
    cl_program program = build_program(source, options);
    cl_kernel kernel = clCreateKernel(program, name, &error);
    assert_success(error);
    assert_success(clReleaseProgram(program));
    return kernel;
}

cl_mem create_buffer(size_t size, const void *contents)
{
    cl_int error;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem buffer = clCreateBuffer(session.context, flags, size, (void *)contents, &error);
    assert_success(error);
    return buffer;
}

void read_buffer(cl_mem buffer, size_t size, void *contents)
{
    assert_success(
        clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}

void launch(cl_kernel kernel, cl_uint dimensions, const size_t *global_size,
            const size_t *local_size)
{
    cl_event event;
    cl_int error = clEnqueueNDRangeKernel(session.queue, kernel, dimensions, NULL, global_size,
                                          local_size, 0, NULL, &event);
    if (error != CL_SUCCESS)
        fail_msg("%s", message);
    assert_success(clWaitForEvents(1, &event));
    assert_success(clReleaseEvent(event));
}

void launch_1d(cl_kernel kernel, size_t global_size, size_t local_size)
{
    launch(kernel, 1, &global_size, local_size ? &local_size : NULL);
}

void *extension_function(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(session.platform, name);
    assert_non_null(function);
    return function;
}
