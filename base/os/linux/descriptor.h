/* Whole reads and writes, which go on after a short count or a signal. */
#pragma once

#include "base/buffer.h"

/* An early end is EPIPE. */
bool descriptor_read(int descriptor, size_t size, struct buffer *buffer);
bool descriptor_write(int descriptor, bool is_socket, struct bytes bytes);

enum { HELPER_SOCKET = 3 }; /* where a helper finds its end of the channel */
