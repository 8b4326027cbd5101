/* What a helper that process_start has started needs of the system. None of it suits a library. */
#pragma once

#include "base/os/process.h"

/* Closes all else that the helper inherited. Returns false if it was started in another way. */
bool helper_open(struct channel *channel);

/* Limits the heap, and forbids core dumps. `on_exhaustion` is called if the helper aborts for lack
 * of memory. The stack of helper_start_thread does not count. */
void helper_limit_memory(uint64_t bytes, void (*on_exhaustion)(void));
uint64_t helper_peak_bytes(void);

enum { HELPER_STACK_BYTES = 512 << 20 }; /* Clang recurses on nested expressions */

bool helper_start_thread(void *(*run)(void *));

/* If there is no such folder, relative paths find nothing. NULL leaves the present one. */
bool helper_enter_folder(const char *path);

/* Waits for the channel to close, and then ends the helper and any tool that it runs. */
_Noreturn void helper_end_with_channel(void);

enum tool_outcome { TOOL_SUCCEEDED, TOOL_FAILED, TOOL_KILLED, TOOL_NOT_STARTED };

/* Runs a program whose last argument is a file with `input`, and appends what it writes. With
 * `cpu_seconds` other than 0, it is killed after that time, on Linux and Windows. */
enum tool_outcome helper_run_tool(const char *const *command, struct bytes input,
                                  unsigned cpu_seconds, struct buffer *output,
                                  struct buffer *errors);
