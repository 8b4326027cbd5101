/* Recording kernels, and changing them afterwards (cl_khr_command_buffer_mutable_dispatch). A
 * recorded launch keeps a clone of its kernel; an update sets arguments on a new clone and builds a
 * new command, so runs that are under way keep the old one. */
#include "driver/program/kernel.h"
#include "icd/command_buffer.h"
#include "icd/error.h"
#include "icd/info.h"
#include "icd/properties.h"

#include <stdlib.h>
#include <string.h>

/* Copies those of the arrays that are given. */
static void set_range(struct launch_state *state, struct given_range given)
{
    size_t bytes = given.dimensions * sizeof(size_t);
    if (given.offset)
        memcpy(state->offset, given.offset, bytes);
    if (given.global_size)
        memcpy(state->global_size, given.global_size, bytes);
    if (given.local_size)
        memcpy(state->local_size, given.local_size, bytes);
    state->has_local_size |= given.local_size != NULL;
}

/* Makes the state's command, or only checks it if it may wait for its arguments. */
static cl_int build(cl_mutable_command_khr launch, struct launch_state *state)
{
    cl_command_queue queue = launch->buffer->queue;
    struct given_range range = {launch->dimensions, state->offset, state->global_size,
                                state->has_local_size ? state->local_size : NULL};
    if (state->kernel->unset_count && launch->fields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR)
        return check_nd_range(queue, state->kernel, &range);
    TRY(build_nd_range(queue, &state->command, CL_COMMAND_NDRANGE_KERNEL, state->kernel, &range,
                       false));
    return CHECK_ALLOCATED(queue->context, state->command);
}

static cl_int read_launch_properties(cl_mutable_command_khr launch,
                                     const cl_command_properties_khr *properties)
{
    cl_context context = launch->buffer->queue->context;
    struct property known[] = {
        {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 0, CL_ULONG_MAX, MUTABLE_FIELDS},
        {CL_MUTABLE_DISPATCH_ASSERTS_KHR,
         .most = CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR},
    };
    TRY(read_properties(context, properties, known, 2, CL_INVALID_VALUE, &launch->properties));
    REQUIRE(!(known[0].value & ~(cl_properties)MUTABLE_FIELDS), context, CL_INVALID_OPERATION,
            "fields 0x%llx cannot all be updated", (unsigned long long)known[0].value);
    REQUIRE(launch->state.has_local_size || !(known[1].value | launch->buffer->asserts), context,
            CL_INVALID_VALUE, "a promise of no additional work-groups needs a local size");
    /* Nothing could ever set a missing argument in a buffer that is not mutable. */
    launch->fields = launch->buffer->flags & CL_COMMAND_BUFFER_MUTABLE_KHR ? known[0].value : 0;
    return CL_SUCCESS;
}

static cl_int prepare_launch(cl_mutable_command_khr launch, struct given_range range,
                             const cl_command_properties_khr *properties)
{
    cl_command_queue queue = launch->buffer->queue;
    TRY(check_nd_range(queue, launch->kernel, &range));
    set_range(&launch->state, range);
    TRY(read_launch_properties(launch, properties));
    TRY(CHECK_ALLOCATED(queue->context,
                        launch_state_adopt(&launch->state, kernel_clone(launch->kernel))));
    return build(launch, &launch->state);
}

cl_int clCommandNDRangeKernelKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                 const cl_command_properties_khr *properties, cl_kernel kernel,
                                 cl_uint dimensions, const size_t *offset,
                                 const size_t *global_size, const size_t *local_size,
                                 WEFT_RECORD_ORDER)
{
    struct recording recording = {buffer, queue, wait_count, wait_list, sync_point};
    TRY(check_recording(&recording));
    cl_mutable_command_khr launch = malloc(sizeof *launch);
    TRY(CHECK_ALLOCATED(buffer->queue->context, launch));
    *launch = (struct _cl_mutable_command_khr){
        .buffer = buffer, .kernel = kernel, .dimensions = dimensions};
    struct given_range range = {dimensions, offset, global_size, local_size};
    cl_int error = prepare_launch(launch, range, properties);
    if (error) {
        launch_state_clear(&launch->state);
        free(launch);
        return error;
    }
    object_init(launch, OBJECT_MUTABLE_COMMAND);
    object_retain(kernel);
    TRY(record(&recording, (struct recorded){.launch = launch}));
    if (mutable_handle)
        *mutable_handle = launch;
    return CL_SUCCESS;
}

static cl_int check_config(cl_command_buffer_khr buffer,
                           const cl_mutable_dispatch_config_khr *config)
{
    cl_context context = buffer->queue->context;
    cl_mutable_command_khr launch = config->command;
    TRY(check_handle(context, launch, OBJECT_MUTABLE_COMMAND, CL_INVALID_MUTABLE_COMMAND_KHR));
    REQUIRE(launch->buffer == buffer, context, CL_INVALID_MUTABLE_COMMAND_KHR,
            "the command belongs to another command buffer");
    REQUIRE(!config->work_dim || config->work_dim == launch->dimensions, context,
            CL_INVALID_OPERATION, "work_dim cannot change from %u to %u", launch->dimensions,
            config->work_dim);
    const struct {
        bool is_changed;
        cl_mutable_dispatch_fields_khr field;
        const char *name;
    } changes[] = {
        {config->global_work_offset, CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR, "global offset"},
        {config->global_work_size, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, "global size"},
        {config->local_work_size, CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, "local size"},
        {config->num_args || config->num_svm_args, CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, "arguments"},
        {config->num_exec_infos, CL_MUTABLE_DISPATCH_EXEC_INFO_KHR, "execution info"},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        REQUIRE(!changes[i].is_changed || launch->fields & changes[i].field, context,
                CL_INVALID_OPERATION, "the command's %s was not recorded as updatable",
                changes[i].name);
    REQUIRE(!config->num_args == !config->arg_list &&
                !config->num_svm_args == !config->arg_svm_list &&
                !config->num_exec_infos == !config->exec_info_list,
            context, CL_INVALID_VALUE, "each list must be NULL exactly if its length is 0");
    return CL_SUCCESS;
}

static cl_int set_arguments(cl_kernel kernel, const cl_mutable_dispatch_config_khr *config)
{
    for (cl_uint i = 0; i < config->num_args; i++) {
        cl_mutable_dispatch_arg_khr argument = config->arg_list[i];
        TRY(clSetKernelArg(kernel, argument.arg_index, argument.arg_size, argument.arg_value));
    }
    for (cl_uint i = 0; i < config->num_svm_args; i++) {
        cl_mutable_dispatch_arg_khr argument = config->arg_svm_list[i];
        TRY(clSetKernelArgSVMPointer(kernel, argument.arg_index, argument.arg_value));
    }
    for (cl_uint i = 0; i < config->num_exec_infos; i++) {
        cl_mutable_dispatch_exec_info_khr info = config->exec_info_list[i];
        TRY(clSetKernelExecInfo(kernel, info.param_name, info.param_value_size, info.param_value));
    }
    return CL_SUCCESS;
}

static bool has_uniform_groups(const struct launch_state *state)
{
    for (int i = 0; i < 3; i++)
        if (state->local_size[i] && state->global_size[i] % state->local_size[i])
            return false;
    return true;
}

/* Leaves the result as the launch's pending state. Several changes to one launch add up. */
static cl_int prepare_update(const cl_mutable_dispatch_config_khr *config)
{
    cl_mutable_command_khr launch = config->command;
    cl_context context = launch->buffer->queue->context;
    struct launch_state next = launch->pending.kernel ? launch->pending : launch->state;
    cl_kernel kernel = kernel_clone(next.kernel);
    TRY(CHECK_ALLOCATED(context, kernel));
    cl_int error = set_arguments(kernel, config);
    next.command = NULL;
    launch_state_adopt(&next, kernel);
    set_range(&next, (struct given_range){launch->dimensions, config->global_work_offset,
                                          config->global_work_size, config->local_work_size});
    launch_state_clear(&launch->pending);
    launch->pending = next;
    TRY(error);
    TRY(build(launch, &launch->pending));
    REQUIRE(has_uniform_groups(&next) == has_uniform_groups(&launch->state), context,
            CL_INVALID_OPERATION, "an update cannot change whether the work-groups are uniform");
    return CL_SUCCESS;
}

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr buffer, cl_uint count,
                                  const cl_command_buffer_update_type_khr *types,
                                  const void **configs)
{
    TRY(check_command_buffer(buffer));
    cl_context context = buffer->queue->context;
    REQUIRE(buffer->state != CL_COMMAND_BUFFER_STATE_RECORDING_KHR, context, CL_INVALID_OPERATION,
            "the command buffer has not been finalized");
    REQUIRE(buffer->flags & CL_COMMAND_BUFFER_MUTABLE_KHR, context, CL_INVALID_OPERATION,
            "the command buffer lacks CL_COMMAND_BUFFER_MUTABLE_KHR");
    REQUIRE(!count == !types && !count == !configs, context, CL_INVALID_VALUE,
            "the types and the configurations must be %s for a count of %u",
            count ? "given" : "NULL", count);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(types[i] == CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR && configs[i], context,
                CL_INVALID_VALUE, "configuration %u is NULL or of an unknown type", i);
        TRY(check_config(buffer, configs[i]));
    }
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < count && !error; i++)
        error = prepare_update(configs[i]);
    for (cl_uint i = 0; i < count; i++) {
        const cl_mutable_dispatch_config_khr *config = configs[i];
        if (error)
            launch_state_clear(&config->command->pending);
        else
            command_buffer_commit(config->command);
    }
    return error;
}

cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr launch, INFO_PARAMETERS)
{
    TRY(check_handle(NULL, launch, OBJECT_MUTABLE_COMMAND, CL_INVALID_MUTABLE_COMMAND_KHR));
    struct info info = INFO_FOR(launch->buffer->queue->context);
    QUERY(CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR, cl_command_queue, launch->buffer->queue);
    QUERY(CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR, cl_command_buffer_khr, launch->buffer);
    QUERY(CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR, cl_command_type, CL_COMMAND_NDRANGE_KERNEL);
    QUERY_WITH(CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR, INFO_PROPERTIES(info, launch->properties));
    QUERY(CL_MUTABLE_DISPATCH_KERNEL_KHR, cl_kernel, launch->kernel);
    QUERY(CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, cl_uint, launch->dimensions);
    QUERY_ARRAY(CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR, launch->state.offset,
                launch->dimensions);
    QUERY_ARRAY(CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, launch->state.global_size,
                launch->dimensions);
    QUERY_ARRAY(CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR, launch->state.local_size,
                launch->dimensions);
    return info_unknown(info);
}
