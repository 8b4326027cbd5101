/* The driver's side of the conversation with weft-compiler (weft/protocol.h). Processes are started
 * when needed and kept for later requests. */
#pragma once

#include "base/message.h"
#include "base/os/process.h"

enum { MOST_COMPILERS = 8 };

/* Where the compiler should be. */
const char *compiler_path(void);

/* Appends the compiler's reply to the empty `reply`. If there is none, writes one with no result
 * and a log that says why. */
void compiler_ask(struct bytes request, struct buffer *reply);

/* Starts one more, with a single argument and outside the pool. */
struct heir compiler_start_heir(char *argument, size_t bytes);

/* Ends the idle processes. */
void compiler_unload(void);

/* Chooses the compiler beside the library at this absolute path, for a program that links the
 * driver in and lies elsewhere. Call it before any request. */
void compiler_use_beside(const char *library);
