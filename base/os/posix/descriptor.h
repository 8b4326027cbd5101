/* Whole reads and writes, which go on after a short count or a signal. */
#pragma once

#include "base/buffer.h"

#include <errno.h>

/* The result of a call, which is made again if a signal interrupts it. */
#define RETRY(call)                                                                                \
    ({                                                                                             \
        __typeof__(call) result;                                                                   \
        do                                                                                         \
            result = (call);                                                                       \
        while (result < 0 && errno == EINTR);                                                      \
        result;                                                                                    \
    })

/* An early end is EPIPE. */
bool descriptor_read(int descriptor, size_t size, struct buffer *buffer);
bool descriptor_read_file(int file, struct buffer *contents);
bool descriptor_write(int descriptor, bool is_socket, struct bytes bytes);

enum { HELPER_SOCKET = 3 }; /* where a helper finds its end of the channel */
