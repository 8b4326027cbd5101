/* Sends each request of a kernel to the code that answers it. */
#include "driver/commands/service.h"

#include "driver/commands/child.h"
#include "driver/commands/family.h"
#include "driver/memory/pipe.h"

#include <inttypes.h>
#include <stdio.h>

static void *pointer(uint64_t operand)
{
    return (void *)operand; // NOLINT(performance-no-int-to-ptr): a request carries only numbers
}

static const char *or_unknown(const char *text)
{
    return text ? text : "?";
}

#define IDS "[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]"

/* The work-item must not go on to do what the assertion guards. */
static void fail_assertion(const struct server *server, const struct weft_assertion *assertion)
{
    const uint64_t *global = assertion->global_id, *local = assertion->local_id;
    print_flush(server->sink);
    fprintf(stderr,
            "%s:%" PRIu64 ": %s: global id: " IDS ", local id: " IDS " Assertion `%s` failed.\n",
            or_unknown(assertion->file), assertion->line, or_unknown(assertion->function),
            global[0], global[1], global[2], local[0], local[1], local[2],
            or_unknown(assertion->expression));
    longjmp(*server->escape, 1);
}

uint64_t service_call(void *server, uint32_t service, uint64_t first, uint64_t second,
                      uint64_t third, uint64_t fourth)
{
    struct member *member = ((const struct server *)server)->member;
    switch ((enum weft_service)service) {
    case WEFT_SERVICE_FAIL_ASSERTION:
        fail_assertion(server, pointer(first));
        break;
    case WEFT_SERVICE_MOVE_PACKET:
        return pipe_move(pointer(first), second, pointer(third), fourth) ? 0 : UINT64_MAX;
    case WEFT_SERVICE_RESERVE:
        return pipe_reserve(pointer(first), second, (uint32_t)third);
    case WEFT_SERVICE_COMMIT:
        pipe_commit(pointer(first), second, third);
        break;
    case WEFT_SERVICE_COUNT_PACKETS:
        return pipe_count(pointer(first));
    case WEFT_SERVICE_ENQUEUE:
        return (uint64_t)child_enqueue(member, pointer(first));
    case WEFT_SERVICE_DEFAULT_QUEUE:
        return (uintptr_t)family_origin(member)->queues[0];
    case WEFT_SERVICE_GROUP_LIMIT:
        return child_block(member, first) ? child_block(member, first)->most_group_items : 0;
    case WEFT_SERVICE_SUB_GROUP_SIZE:
        return child_block(member, first) ? function_sub_group_size(child_block(member, first)) : 1;
    case WEFT_SERVICE_CREATE_EVENT:
        return family_create_event(member);
    case WEFT_SERVICE_IS_EVENT:
    case WEFT_SERVICE_RETAIN_EVENT:
    case WEFT_SERVICE_RELEASE_EVENT:
    case WEFT_SERVICE_SET_EVENT:
    case WEFT_SERVICE_PROFILE_EVENT:
        return family_use_event(member, service, first, second);
    }
    return 0;
}
