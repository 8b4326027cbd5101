/* The driver's side of the requests that kernels make (weft/service.h). */
#pragma once

#include "driver/code/print.h"

#include <setjmp.h>

/* Serves one call of a work-group function. */
struct server {
    struct print_sink *sink;
    struct member *member; /* of the launch, if the kernel uses device-side enqueue */
    jmp_buf *escape;       /* out of that call, if the kernel has assertions */
};

/* The `serve` of struct weft_context. */
uint64_t service_call(void *server, uint32_t service, uint64_t first, uint64_t second,
                      uint64_t third, uint64_t fourth);
