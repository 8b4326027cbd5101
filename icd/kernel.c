/* Makes and copies kernel objects. */
#include "driver/program/kernel.h"

#include "icd/error.h"

/* Whether every device that has an executable has this function, with the same parameters. */
static bool is_same_everywhere(cl_program program, const struct function *function)
{
    for (cl_uint i = 0; i < program->device_count; i++) {
        const struct device_build *build = &program->builds[i];
        if (!build_is_executable(build) || build->binary == function->binary)
            continue;
        const struct function *other = binary_find(build->binary, function->name);
        if (!other || !functions_agree(function, other))
            return false;
    }
    return true;
}

static cl_int attach(cl_program program)
{
    TRY(check_program(program));
    REQUIRE(program_attach(program), program->context, CL_INVALID_PROGRAM_EXECUTABLE,
            "the program has not been built into an executable");
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    TRY_CREATE(attach(program));
    DETACH_AT_END(program);
    cl_context context = program->context;
    REQUIRE_CREATE(name, context, CL_INVALID_VALUE, "kernel_name is NULL");
    struct function *function = binary_find(program_executable(program), name);
    REQUIRE_CREATE(function, context, CL_INVALID_KERNEL_NAME, "the program has no kernel '%s'",
                   name);
    REQUIRE_CREATE(is_same_everywhere(program, function), context, CL_INVALID_KERNEL_DEFINITION,
                   "kernel '%s' does not have the same parameters on all devices", name);
    return created(context, kernel_create(program, function), error);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                cl_uint *count_result)
{
    TRY(attach(program));
    DETACH_AT_END(program);
    const struct binary *binary = program_executable(program);
    cl_uint count = 0;
    for (size_t i = 0; i < binary->function_count; i++)
        count += is_same_everywhere(program, &binary->functions[i]);
    REQUIRE(!kernels || capacity >= count, program->context, CL_INVALID_VALUE,
            "num_kernels %u is less than the program's %u kernels", capacity, count);
    for (size_t i = 0, made = 0; kernels && i < binary->function_count; i++) {
        if (!is_same_everywhere(program, &binary->functions[i]))
            continue;
        kernels[made] = kernel_create(program, &binary->functions[i]);
        if (!kernels[made]) {
            while (made)
                kernel_release(kernels[--made]);
            return OUT_OF_HOST_MEMORY(program->context);
        }
        made++;
    }
    if (count_result)
        *count_result = count;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int *error)
{
    TRY_CREATE(check_kernel(kernel));
    return created(kernel->program->context, kernel_clone(kernel), error);
}
