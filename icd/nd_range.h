/* The checks of a launch, for one that is recorded before its arguments are set. */
#pragma once

#include "weft/opencl.h"

/* An ND-range as the application gives it. Any of the three arrays may be NULL. */
struct given_range {
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global_size;
    const size_t *local_size;
};

/* Checks all that clEnqueueNDRangeKernel does, but for the arguments and the wait list. */
cl_int check_nd_range(cl_command_queue queue, cl_kernel kernel, struct given_range given);
