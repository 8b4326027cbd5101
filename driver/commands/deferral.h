/* Launches that wait for the compiler. Their enqueue returns, and threads get the code of several
 * kernels side by side. */
#pragma once

#include "driver/code/variant.h"
#include "driver/queue/command.h"

/* Gives a launch its code. `tuned` is NULL if there is none, and the cause has been reported. */
typedef void code_receiver(struct command *command, const struct tuned_launch *tuned);

/* Whether a launch of the function is waiting. */
bool deferral_has(const struct function *function);

/* A prelude for `command`, with a copy of `key`. Whoever does not submit the command frees it.
 * Returns NULL when out of memory. */
struct prelude *deferral_create(struct command *command, code_receiver *receive,
                                struct function *function, struct variant_key key);
