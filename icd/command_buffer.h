/* How a command is recorded. Its clEnqueue* and clCommand* entry points share a builder, which
 * checks the operands and makes the command, or leaves it NULL when out of memory:
 *
 *     static cl_int build_fill(BUILDER_PARAMETERS, OPERAND...);
 */
#pragma once

#include "driver/commands/command_buffer.h"
#include "icd/enqueue.h"
#include "icd/parameters.h"

/* The parameters that all recording functions have. */
struct recording {
    cl_command_buffer_khr buffer;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_sync_point_khr *wait_list;
    cl_sync_point_khr *sync_point;
};

cl_int check_recording(const struct recording *recording);

/* Takes over the entry, whatever the result. */
cl_int record(const struct recording *recording, struct recorded entry);

/* Check and record any command but a kernel. */
cl_int check_fixed_recording(const struct recording *recording,
                             const cl_command_properties_khr *properties,
                             const cl_mutable_command_khr *handle);
cl_int record_command(const struct recording *recording, struct command *command);

#define ENQUEUE_WITH(build, type, blocking, ...)                                                   \
    struct command *command = NULL;                                                                \
    TRY(check_queue(queue));                                                                       \
    TRY(build(queue, &command, type, __VA_ARGS__));                                                \
    return enqueue(queue, command, blocking, ORDER)

/* Each defines entry points whose operands are the builder's. The last arguments are those types.
 */
#define DEFINE_ENQUEUER(name, type, build, ...)                                                    \
    cl_int name(cl_command_queue queue, PARAMETERS(__VA_ARGS__), ORDER_PARAMETERS)                 \
    {                                                                                              \
        ENQUEUE_WITH(build, type, CL_NON_BLOCKING, ARGUMENTS(__VA_ARGS__));                        \
    }
#define DEFINE_RECORDER(name, type, build, ...)                                                    \
    cl_int name(WEFT_RECORD_TARGET, PARAMETERS(__VA_ARGS__), WEFT_RECORD_ORDER)                    \
    {                                                                                              \
        struct command *command = NULL;                                                            \
        struct recording recording = {command_buffer, queue, wait_count, wait_list, sync_point};   \
        TRY(check_fixed_recording(&recording, properties, mutable_handle));                        \
        TRY(build(command_buffer->queue, &command, type, ARGUMENTS(__VA_ARGS__)));                 \
        return record_command(&recording, command);                                                \
    }
#define DEFINE_TWINS(name, ...)                                                                    \
    DEFINE_ENQUEUER(clEnqueue##name, __VA_ARGS__) DEFINE_RECORDER(clCommand##name##KHR, __VA_ARGS__)

/* An ND-range as the application gives it. Any of the three arrays may be NULL. */
struct given_range {
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global_size;
    const size_t *local_size;
};

/* Checks all that clEnqueueNDRangeKernel does, but for the arguments and the wait list. */
cl_int check_nd_range(cl_command_queue queue, cl_kernel kernel, const struct given_range *given);

/* A builder. `may_defer` is for a command that is submitted just once. */
cl_int build_nd_range(BUILDER_PARAMETERS, cl_kernel kernel, const struct given_range *given,
                      bool may_defer);

enum {
    MUTABLE_FIELDS = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                     CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
                     CL_MUTABLE_DISPATCH_EXEC_INFO_KHR,
};
