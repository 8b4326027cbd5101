/* The launches that kernels ask for. */
#pragma once

#include "driver/commands/family.h"

/* Makes the code of each of a binary's blocks, on the thread of the host that is about to launch a
 * kernel which may enqueue them. A failure is reported to the program's context. */
cl_int child_prepare_blocks(cl_program program, struct binary *binary);

/* The block with that number in the member's program, or NULL. */
struct function *child_block(const struct member *member, uint64_t number);

/* Returns the result of enqueue_kernel or enqueue_marker. */
cl_int child_enqueue(struct member *parent, const struct weft_enqueue *request);
