/* Entry points of features that Weft does not offer. */
#include "driver/program/program.h"
#include "icd/error.h"

#define UNUSED __attribute__((unused))

cl_int clSetProgramReleaseCallback(cl_program program, UNUSED void (*callback)(cl_program, void *),
                                   UNUSED void *user_data)
{
    TRY(check_program(program));
    return FAIL(program->context, CL_INVALID_OPERATION,
                "program-scope variables have no destructors to wait for");
}
