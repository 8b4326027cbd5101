/* Allocates and initializes blocks of program-scope variables. */
#include "driver/code/variables.h"

#include "base/cpu.h"
#include "driver/code/machine_code.h"
#include "driver/code/print.h"
#include "driver/memory/storage.h"
#include "driver/object/context.h"
#include "driver/object/limits.h"
#include "weft/protocol.h"

#include <stdlib.h>
#include <string.h>

struct variables {
    struct attachment attachment;
    struct variables *next;
    cl_device_id device;
    struct storage block;
    struct machine_code initializer; /* stays loaded: variables may point to its constants */
};

/* A binary may outlive its context. Blocks are cleared, so one heap serves them all. */
static struct heap heap;

static bool run_initializer(const struct weft_code *code, void *block)
{
    static const struct weft_range one_item = {.global_size = {1, 1, 1},
                                               .local_size = {1, 1, 1},
                                               .group_count = {1, 1, 1},
                                               .dimensions = 1};
    size_t arena_offset = code->local_bytes + 2 * (size_t)WEFT_PADDING;
    size_t print_offset = arena_offset + weft_arena_bytes(code, one_item.local_size) + WEFT_PADDING;
    struct storage scratch;
    if (!storage_init(&scratch, &heap, print_offset + LIMIT_PRINTF_BYTES, 0))
        return false;
    struct print_sink sink = {.buffer = (char *)scratch.data + print_offset,
                              .capacity = LIMIT_PRINTF_BYTES};
    struct weft_context context = {
        .local_memory = scratch.data + WEFT_PADDING,
        .arena = scratch.data + arena_offset,
        .variables = block,
        .local_bytes = code->local_bytes,
        .arena_bytes = weft_arena_bytes(code, one_item.local_size),
        .print = print_call,
        .sink = &sink,
    };
    struct float_state hosts = float_state_get();
    float_state_set((struct float_state){.control = FLOAT_CONTROL_IEEE});
    code->run(scratch.data, &one_item, 0, 1, &context);
    float_state_set(hosts);
    print_flush(&sink);
    storage_finish(&scratch);
    return true;
}

static bool fill_block(struct variables *variables)
{
    size_t size = variables->initializer.variable_bytes + WEFT_ALIGNMENT;
    if (!storage_init(&variables->block, &heap, size, WEFT_MOST_ALIGNMENT))
        return false;
    memset(variables->block.data, 0, size);
    if (run_initializer(&variables->initializer.code, variables->block.data))
        return true;
    storage_finish(&variables->block);
    return false;
}

static cl_int create(cl_context context, const struct binary *binary, struct variables **result)
{
    struct machine_code initializer = {0};
    cl_int status =
        machine_code_init(&initializer, context, binary, NULL,
                          (struct weft_variant){.local_size = {1, 1, 1}}, (struct bytes){0});
    if (status != CL_SUCCESS)
        return status;
    *result = malloc(sizeof **result);
    if (*result) {
        **result = (struct variables){.initializer = initializer};
        if (fill_block(*result))
            return CL_SUCCESS;
    }
    free(*result);
    machine_code_finish(&initializer);
    context_report(context, CL_OUT_OF_RESOURCES, "no memory for %zu bytes of program variables",
                   (size_t)initializer.variable_bytes);
    return CL_OUT_OF_RESOURCES;
}

static void destroy(void *attachment)
{
    struct variables *variables = attachment;
    storage_finish(&variables->block);
    machine_code_finish(&variables->initializer);
    free(variables);
}

static struct variables *find(struct variables *list, cl_device_id device)
{
    while (list && list->device != device)
        list = list->next;
    return list;
}

static cl_int find_or_create(cl_context context, struct binary *binary, cl_device_id device,
                             struct variables **result)
{
    struct variables *head = atomic_load(&binary->variables);
    struct variables *found = NULL;
    struct variables *made = NULL;
    while (!(found = find(head, device))) {
        cl_int status = made ? CL_SUCCESS : create(context, binary, &made);
        if (status != CL_SUCCESS)
            return status;
        made->device = device;
        made->next = head;
        if (atomic_compare_exchange_strong(&binary->variables, &head, made)) {
            binary_attach(binary, &made->attachment, destroy);
            *result = made;
            return CL_SUCCESS;
        }
    }
    if (made)
        destroy(made);
    *result = found;
    return CL_SUCCESS;
}

cl_int variables_block(cl_context context, struct binary *binary, cl_device_id device, void **block)
{
    struct variables *found = NULL;
    cl_int status = find_or_create(context, binary, device, &found);
    *block = found ? found->block.data : NULL;
    return status;
}

cl_int variables_find(cl_context context, struct binary *binary, cl_device_id device,
                      const char *name, struct variable *variable)
{
    *variable = (struct variable){0};
    if (!(binary->flags & WEFT_PROGRAM_HAS_INITIALIZER))
        return CL_SUCCESS;
    struct variables *found = NULL;
    cl_int status = find_or_create(context, binary, device, &found);
    if (!found)
        return status;
    struct bytes rest = buffer_bytes(&found->initializer.variables);
    for (struct bytes next; message_next(&rest, WEFT_VARIABLE_NAME, &next);) {
        if (strcmp(next.data, name) != 0)
            continue;
        variable->data = (char *)found->block.data + message_number(rest, WEFT_VARIABLE_OFFSET);
        variable->size = message_number(rest, WEFT_VARIABLE_BYTES);
        break;
    }
    return CL_SUCCESS;
}
