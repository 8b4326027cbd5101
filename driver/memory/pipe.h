/* Pipes: rings of packets that kernels write and read. Nothing here waits for a packet or for room.
 */
#pragma once

#include "driver/memory/memory.h"
#include "weft/service.h"

/* The object's `data` starts with a struct weft_pipe. Returns NULL when out of memory. */
cl_mem pipe_create(cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint capacity);

/* What that takes of memory. */
size_t pipe_bytes(cl_uint packet_bytes, cl_uint capacity);

/* Any thread may call the rest. This one returns false if the pipe is empty or full, or if its
 * packets are smaller than `bytes`. */
bool pipe_move(struct weft_pipe *ring, enum weft_pipe_end end, void *packet, size_t bytes);
/* Returns a reservation, or WEFT_NO_HANDLE. */
uint64_t pipe_reserve(struct weft_pipe *ring, enum weft_pipe_end end, uint32_t count);
void pipe_commit(struct weft_pipe *ring, enum weft_pipe_end end, uint64_t reservation);
uint32_t pipe_count(struct weft_pipe *ring);
