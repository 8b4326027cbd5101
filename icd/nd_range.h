/* What enqueued and recorded launches share. */
#pragma once

#include "icd/enqueue.h"

/* An ND-range as the application gives it. Any of the three arrays may be NULL. */
struct given_range {
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global_size;
    const size_t *local_size;
};

/* Checks all that clEnqueueNDRangeKernel does, but for the arguments and the wait list. */
cl_int check_nd_range(cl_command_queue queue, cl_kernel kernel, struct given_range given);

/* A builder: see command_buffer.h. `may_defer` is for a command that is submitted just once. */
cl_int build_nd_range(BUILDER_PARAMETERS, cl_kernel kernel, struct given_range given,
                      bool may_defer);
