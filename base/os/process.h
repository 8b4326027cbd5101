/* Other programs. Failures leave their cause in errno. */
#pragma once

#include "base/buffer.h"

/* One end of the conversation between a process and its helper. Closed when zeroed. */
struct channel {
    intptr_t handle;
    uint64_t identity; /* the system's own: what else it needs to know the helper by */
};

/* The host's environment as it is now, never freed, for programs that are started while the host
 * may be changing it. NULL when out of memory. */
char **process_copy_environment(void);

/* Starts a helper (helper.h) that keeps none of the host's files, and ends when the channel closes.
 * On Linux it is no child of the host, and raises no signal. */
bool process_start(char *const *command, char *const *environment, bool shares_stderr,
                   struct channel *channel);

/* A helper that can finish the host's output if the host dies. It shares stdout, and its stdin is a
 * file that the host has mapped as `memory`. All is 0 if it could not be started, as on Windows. */
struct heir {
    struct channel channel;
    void *memory;
    size_t bytes;
};

/* The memory starts as zeros. */
struct heir heir_start(char *const *command, char *const *environment, size_t bytes);
/* Closes the channel, unmaps the memory and sets all to 0. */
void heir_release(struct heir *heir);

bool channel_is_open(const struct channel *channel);
void channel_close(struct channel *channel);

/* A packet arrives whole. A closed peer is EPIPE, and a passed deadline (clock.h) ETIMEDOUT. */
bool channel_send(const struct channel *channel, struct bytes packet);
bool channel_receive(const struct channel *channel, uint64_t deadline, struct buffer *packet);

/* Gives this process over to a program, which is found as by the shell. Returns only on failure. */
void process_become(char *const *command);

/* Runs such a program and waits for it, passing on the signals that ask this process to end: not
 * for a library. Returns its exit status as a shell gives it, or -1 if it cannot be started. */
int process_run(char *const *command);
