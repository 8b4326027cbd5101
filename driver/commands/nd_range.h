/* The ND-range command: a snapshot of a kernel's arguments, its machine code and a range. */
#pragma once

#include "driver/program/kernel.h"
#include "driver/queue/command.h"

/* Fills in range->local_size, for a launch that gave none. */
void nd_range_choose_local_size(const struct function *function, cl_device_id device,
                                struct weft_range *range);

/* `function` is the kernel's for `device`. The range is valid and lacks its group counts, and its
 * local size is all 0 where the driver is to choose. The first launch of a variant compiles it,
 * and does so after it is submitted if `queue`, for which alone it is then made, is not NULL. A
 * failure is reported to the kernel's context, but for the command's own allocation: that leaves
 * `command` NULL. */
cl_int nd_range_create(cl_kernel kernel, struct function *function, cl_device_id device,
                       struct weft_range *range, cl_command_type type, cl_command_queue queue,
                       struct command **command);

/* Driver threads launch blocks, and may not load code. So a block has one variant for all local
 * sizes, which this makes beforehand, and is not tuned. */
cl_int nd_range_prepare_block(cl_kernel kernel);

/* Gives a launch with work its place in a family (family.h). */
struct member;
void nd_range_set_member(struct command *command, struct member *member);
