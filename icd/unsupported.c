/* Entry points of features that Weft does not offer. */
#include "driver/program/program.h"
#include "icd/error.h"

#define UNUSED __attribute__((unused))

cl_mem clCreatePipe(cl_context context, UNUSED cl_mem_flags flags, UNUSED cl_uint packet_size,
                    UNUSED cl_uint packet_count, UNUSED const cl_pipe_properties *properties,
                    cl_int *error)
{
    TRY_CREATE(error, check_context(context));
    return refuse(error, FAIL(context, CL_INVALID_OPERATION, "pipes are not supported"));
}

cl_int clGetPipeInfo(UNUSED cl_mem pipe, UNUSED cl_pipe_info name, UNUSED size_t size,
                     UNUSED void *value, UNUSED size_t *size_result)
{
    return FAIL(NULL, CL_INVALID_MEM_OBJECT, "the object is no pipe: pipes are not supported");
}

cl_int clSetProgramReleaseCallback(cl_program program, UNUSED void (*callback)(cl_program, void *),
                                   UNUSED void *user_data)
{
    TRY(check_program(program));
    return FAIL(program->context, CL_INVALID_OPERATION,
                "program-scope variables have no destructors to wait for");
}
