/* What checked code may do with a kernel's arguments, and which code suits them. */
#pragma once

#include "driver/code/variant.h"
#include "driver/commands/check.h"

/* Makes a launch's key that of checked code. */
void check_complete_key(cl_kernel kernel, const struct function *function,
                        const struct weft_range *range, struct variant_key *key);

/* Fills in the launch's arguments and extents, as they are at its enqueue. */
void check_capture_arguments(struct checked_launch *launch, cl_kernel kernel);

/* Brings them up to date at the start of a run. */
void check_update_arguments(struct checked_launch *launch);
