/* What OpenCL 3.1 and cl_khr_icd 2.0 add. */
#include "tests/programs/building.h"

#include <string.h>

/* An object as a loader sees it. */
struct dispatched {
    const uintptr_t *slots;
    void *data;
};

static const struct dispatched *as_loaders_see(const void *handle)
{
    return handle;
}

#define SLOT(name) (offsetof(cl_icd_dispatch, name) / sizeof(void *))

static void a_complete_translator_makes_the_device_3_1(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    char text[64];
    cl_version version = 0;
    assert_success(
        clGetPlatformInfo(session.platform, CL_PLATFORM_VERSION, sizeof text, text, NULL));
    assert_non_null(strstr(text, "OpenCL 3.1 "));
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_NUMERIC_VERSION, sizeof version, &version, NULL));
    assert_int_equal(version, CL_MAKE_VERSION(3, 1, 0));
    static const char source[] =
        "kernel void k(global int *out) {"
        "    *out = __OPENCL_C_VERSION__ * bit_reverse(0x80000000U) + __OPENCL_VERSION__ -"
        "           CL_VERSION_3_1; }";
    assert_int_equal(result_of_source(source, "-cl-std=CL3.1"), 310);
    assert_int_equal(result_of_source(source, "-cl-std=CL3.1 -cl-std=CL2.0"), 200);
}

static void a_local_argument_may_be_empty(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    cl_kernel kernel = build_kernel("kernel void k(local int *none, local int *some,"
                                    "              global int *out) { *some = 4; *out = *some; }",
                                    NULL, "k");
    cl_int result = 0;
    assert_success(clSetKernelArg(kernel, 0, 0, NULL));
    assert_success(clSetKernelArg(kernel, 1, sizeof result, NULL));
    assert_success(clSetKernelArgSVMPointer(kernel, 2, &result));
    launch_1d(kernel, 1, 1);
    assert_int_equal(result, 4);
    assert_success(clReleaseKernel(kernel));
}

static void loaders_find_functions_by_slot_and_by_name(void **state)
{
    (void)state;
    const uintptr_t *slots = as_loaders_see(session.platform)->slots;
    assert_int_equal(slots[SLOT(clGetPlatformIDs)], CL_ICD2_TAG_KHR);
    assert_int_equal(slots[SLOT(clUnloadCompiler)], CL_ICD2_TAG_KHR);
    assert_success(clUnloadCompiler());
    __typeof__(&clIcdGetFunctionAddressForPlatformKHR) find =
        EXTENSION(clIcdGetFunctionAddressForPlatformKHR);
    assert_int_equal((uintptr_t)find(session.platform, "clFinish"), slots[SLOT(clFinish)]);
    assert_null(find(session.platform, "clNoSuchFunction"));
    assert_null(find(NULL, "clFinish"));
    void *suggest = find(session.platform, "clGetKernelSuggestedLocalWorkSize");
    assert_ptr_equal(suggest, extension_function("clGetKernelSuggestedLocalWorkSizeKHR"));
    assert_int_equal((uintptr_t)suggest, slots[SLOT(clSetContextDestructorCallback) + 1]);
}

/* A loader of cl_khr_icd 2.0 has set its data already, and needs it to stay. */
static void objects_carry_the_loaders_data(void **state)
{
    (void)state;
    void *data = as_loaders_see(session.platform)->data;
    if (!data) {
        data = &session;
        assert_success(EXTENSION(clIcdSetPlatformDispatchDataKHR)(session.platform, data));
    }
    cl_mem buffer = create_buffer(4, NULL);
    assert_ptr_equal(as_loaders_see(session.platform)->data, data);
    assert_ptr_equal(as_loaders_see(session.device)->data, data);
    assert_ptr_equal(as_loaders_see(buffer)->data, data);
    assert_success(clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_complete_translator_makes_the_device_3_1),
        cmocka_unit_test(a_local_argument_may_be_empty),
        cmocka_unit_test(loaders_find_functions_by_slot_and_by_name),
        cmocka_unit_test(objects_carry_the_loaders_data),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
