/* Entry points of features that Weft does not offer. */
#include "icd/unsupported.h"

#include "driver/program/program.h"
#include "icd/error.h"

#define UNUSED __attribute__((unused))

cl_int refuse_call(void)
{
    return FAIL(NULL, CL_INVALID_OPERATION, "the function belongs to an unsupported extension");
}

void *refuse_create_3(UNUSED void *a, UNUSED void *b, cl_int *error)
{
    return refuse(error, refuse_call());
}

void *refuse_create_4(UNUSED void *a, UNUSED void *b, UNUSED void *c, cl_int *error)
{
    return refuse(error, refuse_call());
}

void *refuse_create_5(UNUSED void *a, UNUSED void *b, UNUSED void *c, UNUSED void *d, cl_int *error)
{
    return refuse(error, refuse_call());
}

void *refuse_create_6(UNUSED void *a, UNUSED void *b, UNUSED void *c, UNUSED void *d,
                      UNUSED void *e, cl_int *error)
{
    return refuse(error, refuse_call());
}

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
