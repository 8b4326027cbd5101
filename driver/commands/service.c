/* Sends each request of a kernel to the code that answers it. */
#include "driver/commands/service.h"

#include "weft/service.h"

#include <stdio.h>

static void *pointer(uint64_t operand)
{
    return (void *)operand; // NOLINT(performance-no-int-to-ptr): a request carries only numbers
}

static const char *or_unknown(const char *text)
{
    return text ? text : "?";
}

/* The work-item must not go on to do what the assertion guards. */
static void fail_assertion(const struct server *server, const struct weft_assertion *assertion)
{
    const unsigned long *global = assertion->global_id, *local = assertion->local_id;
    print_flush(server->sink);
    fprintf(stderr,
            "%s:%ld: %s: global id: [%lu,%lu,%lu], local id: [%lu,%lu,%lu] "
            "Assertion `%s` failed.\n",
            or_unknown(assertion->file), assertion->line, or_unknown(assertion->function),
            global[0], global[1], global[2], local[0], local[1], local[2],
            or_unknown(assertion->expression));
    longjmp(*server->escape, 1);
}

uint64_t service_call(void *server, uint32_t service, uint64_t first, uint64_t second,
                      uint64_t third, uint64_t fourth)
{
    (void)second, (void)third, (void)fourth;
    switch ((enum weft_service)service) {
    case WEFT_SERVICE_FAIL_ASSERTION:
        fail_assertion(server, pointer(first));
        break;
    }
    return 0;
}
