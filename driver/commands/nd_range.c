/* Makes and runs ND-range commands. Once the variant exists, a launch is one allocation and no
 * lock. */
#include "driver/commands/nd_range.h"

#include "base/settings.h"
#include "driver/code/local_size.h"
#include "driver/code/print.h"
#include "driver/code/variables.h"
#include "driver/code/variant.h"
#include "driver/commands/check.h"
#include "driver/commands/check_arguments.h"
#include "driver/commands/deferral.h"
#include "driver/commands/service.h"
#include "driver/memory/memory.h"
#include "driver/object/device.h"
#include "driver/object/limits.h"
#include "driver/queue/queue.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_ROWS = 16 };

/* The spans and the argument block follow, in the same allocation. */
struct nd_range {
    struct command command;
    void *variables;
    struct weft_range range;
    const struct function *function; /* its binary is retained, for the code and the variables */
    struct checked_launch *checked;  /* or NULL */
    struct tuned_launch tuned;       /* the code and the arguments */
    struct member *member;           /* or NULL */
    bool has_assertions;
    unsigned fitting_threads; /* if the groups are left open, the threads to fit them to */
    uint32_t held_count;
    cl_mem held[]; /* retained */
};

static int32_t run_code(const struct nd_range *launch, uint64_t first, uint64_t end,
                        struct weft_context *context)
{
    const struct tuned_launch *tuned = &launch->tuned;
    if (launch->checked)
        return check_run(launch->checked, tuned->arguments, first, end, *context);
    return tuning_run(tuned, first, end, context);
}

static int32_t run_with_assertions(const struct nd_range *launch, uint64_t first, uint64_t end,
                                   struct weft_context context)
{
    jmp_buf escape;
    struct server server = *(const struct server *)context.server;
    server.escape = &escape;
    context.server = &server;
    if (setjmp(escape))
        return 1;
    return run_code(launch, first, end, &context);
}

static int run_groups(RUN_PARAMETERS)
{
    const struct nd_range *launch = (const struct nd_range *)work;
    struct print_sink sink = {.buffer = workspace->print_buffer, .capacity = work->print_bytes};
    struct weft_context context = {
        .local_memory = workspace->local_memory,
        .arena = workspace->arena,
        .variables = launch->variables,
        .local_bytes = work->local_bytes,
        .arena_bytes = work->arena_bytes,
        .print = print_call,
        .sink = &sink,
        .serve = service_call,
        .server = &(struct server){.sink = &sink, .member = launch->member},
    };
    int32_t status = launch->has_assertions ? run_with_assertions(launch, first, end, context)
                                            : run_code(launch, first, end, &context);
    print_flush(&sink);
    return status ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static void release_launch(struct command *command)
{
    struct nd_range *launch = (struct nd_range *)command;
    for (uint32_t i = 0; i < launch->held_count; i++)
        memory_release(launch->held[i]);
    if (launch->checked)
        check_destroy(launch->checked);
    free(command->prelude);
    binary_release(launch->function->binary);
}

void nd_range_choose_local_size(const struct function *function, cl_device_id device,
                                struct weft_range *range)
{
    if (!function->required_size[0]) {
        local_size_for_application(range, function->most_group_items,
                                   function->flags & WEFT_KERNEL_UNIFORM_GROUPS,
                                   device_compute_units(device));
        return;
    }
    for (int i = 0; i < 3; i++)
        range->local_size[i] = function->required_size[i];
}

static uint32_t variant_flags(cl_kernel kernel, const struct weft_range *range)
{
    uint32_t flags = kernel_variant_flags(kernel);
    for (int i = 0; i < 3; i++)
        if (range->offset[i] + range->global_size[i] > WEFT_COMPACT_LIMIT)
            flags &= ~(uint32_t)WEFT_VARIANT_COMPACT;
    return flags;
}

/* Returns whether all groups have the same size. */
static bool count_groups(struct weft_range *range)
{
    bool is_uniform = true;
    for (int i = 0; i < 3; i++) {
        uint64_t global = range->global_size[i], local = range->local_size[i];
        range->group_count[i] = global <= local ? 1 : (global - 1) / local + 1;
        is_uniform &= range->group_count[i] * local == global;
    }
    return is_uniform;
}

#define MAX(a, b) ((a) > (b) ? (a) : (b))

static void choose_hidden_groups(const struct tuned_launch *tuned, unsigned threads,
                                 struct weft_range *range)
{
    struct weft_code code = tuned->best->code;
    /* The groups must suit the candidate's tiles too. */
    if (tuned->candidate) {
        const struct weft_code *other = &tuned->candidate->code;
        bool is_turned = other->lane_dimension != code.lane_dimension;
        code.row_width = MAX(code.row_width, is_turned ? other->row_count : other->row_width);
        code.row_count = MAX(code.row_count, is_turned ? other->row_width : other->row_count);
    }
    local_size_for_code(range, &code, threads);
    count_groups(range);
}

/* Small groups leave nothing to fill a tile but their neighbours. That needs enough of them for
 * each thread. */
static bool may_merge_groups(const struct function *function, cl_device_id device,
                             const struct weft_range *range)
{
    enum { LEAST_GROUPS_PER_THREAD = 32, LARGEST_GROUP = 48 };
    uint64_t items = range->local_size[0] * range->local_size[1] * range->local_size[2];
    return items <= LARGEST_GROUP && function->flags & WEFT_KERNEL_SHARES_NOTHING &&
           !function->is_block && !settings()->check &&
           !(function->binary->flags & WEFT_PROGRAM_DEBUG) &&
           range->global_size[0] * range->global_size[1] * range->global_size[2] >=
               items * LEAST_GROUPS_PER_THREAD * device_compute_units(device);
}

/* Returns false if the groups are left open, to be fitted to the code. */
static bool choose_groups(const struct function *function, cl_device_id device,
                          struct weft_range *range, uint32_t *flags)
{
    if (function->flags & WEFT_KERNEL_OBSERVES_GROUPS) {
        if (!range->local_size[0])
            nd_range_choose_local_size(function, device, range);
        if (!may_merge_groups(function, device, range))
            return true;
        if (range->local_size[0] * range->local_size[1] * range->local_size[2] > 1) {
            if (local_size_for_group_rows(range, device_compute_units(device)))
                *flags |= WEFT_VARIANT_GROUP_ROWS;
            return true;
        }
        *flags |= WEFT_VARIANT_LONE_ITEMS;
    }
    return local_size_for_few_items(range, device_compute_units(device)) ||
           local_size_for_short_rows(range);
}

static void make_key(cl_kernel kernel, const struct function *function, struct weft_range *range,
                     uint32_t flags, bool has_groups, struct variant_key *key)
{
    *key = (struct variant_key){
        .flags = flags,
        .arguments = kernel->arguments,
        .constants = function->constant_count ? kernel->constants : NULL,
    };
    if (settings()->check)
        check_complete_key(kernel, function, range, key);
    bool is_uniform = has_groups && count_groups(range);
    if (function->is_block)
        return;
    if (is_uniform)
        for (int i = 0; i < 3; i++)
            key->local_size[i] = (uint32_t)range->local_size[i];
    if (flags & WEFT_VARIANT_GROUP_ROWS)
        memcpy(key->local_size, (uint32_t[]){(uint32_t)range->local_size[0], 0, 1},
               sizeof key->local_size);
    if (!key->local_size[0] && range->global_size[1] < FEW_ROWS)
        key->flags |= range->global_size[1] == 1 ? WEFT_VARIANT_ONE_ROW : WEFT_VARIANT_FEW_ROWS;
}

cl_int nd_range_prepare_block(cl_kernel kernel)
{
    struct weft_range range = {.global_size = {1, 1, 1}, .dimensions = 1};
    struct variant_key key;
    make_key(kernel, kernel->function, &range, variant_flags(kernel, &range), false, &key);
    return variant_for(kernel->program->context, kernel->function, key, FROM_CACHE_OR_COMPILER)
               ? CL_SUCCESS
               : CL_OUT_OF_RESOURCES;
}

static void capture_spans(struct command *command, cl_kernel kernel, struct span *spans)
{
    command->spans = spans;
    if (kernel->indirect_kinds)
        spans[command->span_count++] = (struct span){0, UINTPTR_MAX};
    else if (kernel->highest_listed)
        spans[command->span_count++] =
            (struct span){kernel->lowest_listed, kernel->highest_listed + 1};
    for (uint32_t i = 0; i < kernel->function->parameter_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (argument->start && (!argument->memory || argument->memory->flags & CL_MEM_USE_HOST_PTR))
            spans[command->span_count++] = (struct span){argument->start, argument->end};
    }
}

/* Returns the bytes that the local arguments take. */
static size_t capture_arguments(struct nd_range *launch, cl_kernel kernel, char *block)
{
    const struct function *function = kernel->function;
    memcpy(block, kernel->block, function->block_bytes);
    uint64_t local_offset = 0;
    launch->held_count = 0;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (argument->memory) {
            object_retain(argument->memory);
            launch->held[launch->held_count++] = argument->memory;
        } else if (argument->local_bytes) {
            memcpy(block + function->parameters[i].offset, &local_offset, sizeof local_offset);
            local_offset +=
                (argument->local_bytes + WEFT_ALIGNMENT - 1) & -(uint64_t)WEFT_ALIGNMENT;
        }
    }
    return local_offset;
}

static struct work work_of(const struct function *function, struct machine_code *machine_code,
                           const struct weft_range *range)
{
    const struct weft_code *code = &machine_code->code;
    uint64_t picoseconds = 0;
    uint64_t items = range->global_size[0] * range->global_size[1] * range->global_size[2];
    if (__builtin_mul_overflow(items, code->item_cost, &picoseconds))
        picoseconds = UINT64_MAX;
    bool prints = function->flags & WEFT_KERNEL_PRINTS;
    bool flushes = function->binary->flags & WEFT_PROGRAM_FLUSHES_DENORMALS;
    return (struct work){
        .run = run_groups,
        .count = range->group_count[0] * range->group_count[1] * range->group_count[2],
        .local_bytes = code->local_bytes,
        .arena_bytes = weft_arena_bytes(code, range->local_size),
        .print_bytes = prints ? LIMIT_PRINTF_BYTES : 0,
        .float_mode = flushes ? FLOAT_MODE_FLUSH_TO_ZERO : FLOAT_MODE_IEEE,
        .nanoseconds = picoseconds / 1000,
        .correction = &machine_code->correction,
        .is_predictable = !code->has_loops,
    };
}

/* Returns false when out of memory. */
static bool add_checks(struct nd_range *launch, cl_kernel kernel, struct function *function,
                       const struct weft_code *code)
{
    struct work *work = &launch->command.work;
    launch->checked = check_create(kernel, function, code, &launch->range, work->local_bytes);
    if (!launch->checked)
        return false;
    work->local_bytes = launch->checked->local_bytes;
    work->is_predictable = false; /* a report calls the application, which the submitter may not */
    return true;
}

static int fail(RUN_PARAMETERS)
{
    return CL_OUT_OF_RESOURCES;
}

/* Until now, the work holds only the bytes of the local arguments. */
static void receive_code(struct command *command, const struct tuned_launch *tuned)
{
    struct nd_range *launch = (struct nd_range *)command;
    if (!tuned) {
        command->work = (struct work){.run = fail, .count = 1};
        return;
    }
    if (launch->fitting_threads)
        choose_hidden_groups(tuned, launch->fitting_threads, &launch->range);
    size_t argument_bytes = command->work.local_bytes;
    const void *arguments = launch->tuned.arguments;
    launch->tuned = *tuned;
    launch->tuned.arguments = arguments;
    launch->tuned.range = &launch->range;
    command->work = work_of(launch->function, tuned->best, &launch->range);
    if (tuned->candidate) {
        const struct weft_code *other = &tuned->candidate->code;
        command->work.local_bytes = MAX(command->work.local_bytes, other->local_bytes);
        command->work.arena_bytes =
            MAX(command->work.arena_bytes, weft_arena_bytes(other, launch->range.local_size));
    }
    command->work.local_bytes += argument_bytes;
}

/* All but the code. Returns NULL when out of memory. */
static struct nd_range *capture(cl_kernel kernel, const struct function *function,
                                const struct weft_range *range, cl_command_type type)
{
    size_t span_offset = sizeof(struct nd_range) + function->parameter_count * sizeof(cl_mem);
    size_t head_bytes = span_offset + (function->parameter_count + 1) * sizeof(struct span);
    struct nd_range *launch =
        command_create(head_bytes + WEFT_ALIGNMENT + function->block_bytes, type, release_launch);
    if (!launch)
        return NULL;
    char *block = (char *)launch + head_bytes;
    block += -(uintptr_t)block % WEFT_ALIGNMENT;
    launch->command.name = function->name;
    launch->command.work.local_bytes = capture_arguments(launch, kernel, block);
    capture_spans(&launch->command, kernel, (struct span *)((char *)launch + span_offset));
    launch->range = *range;
    launch->function = function;
    binary_retain(function->binary);
    launch->tuned.arguments = block;
    launch->has_assertions = function->flags & WEFT_KERNEL_ASSERTS;
    launch->member = NULL;
    launch->checked = NULL;
    return launch;
}

/* Returns false when out of memory. */
static bool add_code(struct nd_range *launch, cl_kernel kernel, struct function *function,
                     struct variant *variant)
{
    struct tuned_launch tuned =
        function->is_block
            ? (struct tuned_launch){.best = &variant->tuning.versions[0].machine_code}
            : tuning_choose(&variant->tuning, kernel->arguments);
    receive_code(&launch->command, &tuned);
    return !settings()->check || add_checks(launch, kernel, function, &tuned.best->code);
}

cl_int nd_range_create(cl_kernel kernel, struct function *function, cl_device_id device,
                       struct weft_range *range, cl_command_type type, cl_command_queue queue,
                       struct command **command)
{
    if (!range->global_size[0] || !range->global_size[1] || !range->global_size[2]) {
        *command = command_create(sizeof **command, type, NULL);
        return CL_SUCCESS;
    }
    cl_context context = kernel->program->context;
    uint32_t flags = variant_flags(kernel, range);
    bool has_groups = choose_groups(function, device, range, &flags);
    struct variant_key key;
    make_key(kernel, function, range, flags, has_groups, &key);
    struct variant *variant = variant_find(function, &key);
    if (!variant && (!queue || settings()->check)) {
        variant = variant_for(context, function, key, FROM_CACHE_OR_COMPILER);
        if (!variant)
            return CL_OUT_OF_RESOURCES;
    } else if (!variant) {
        /* A program that times its launches wants the full code's times. */
        if (!queue_has(queue, CL_QUEUE_PROFILING_ENABLE))
            key.quick_rounds = tuning_quick_rounds(function, range);
        if (!deferral_has(function))
            variant = variant_for(context, function, key, FROM_CACHE_ONLY);
    }
    void *variables = NULL;
    if (function->binary->flags & WEFT_PROGRAM_HAS_INITIALIZER) {
        cl_int status =
            variables_block(context, function->binary,
                            program_build_used_by(kernel->program, device)->device, &variables);
        if (status != CL_SUCCESS)
            return status;
    }

    struct nd_range *launch = capture(kernel, function, range, type);
    *command = (struct command *)launch;
    if (!launch)
        return CL_SUCCESS;
    launch->variables = variables;
    launch->fitting_threads = has_groups ? 0 : device_compute_units(device);
    if (!variant)
        launch->command.prelude = deferral_create(*command, receive_code, function, key);
    if (variant ? !add_code(launch, kernel, function, variant) : !launch->command.prelude) {
        command_release(*command);
        *command = NULL;
    }
    return CL_SUCCESS;
}

void nd_range_set_member(struct command *command, struct member *member)
{
    ((struct nd_range *)command)->member = member;
}
