/* The program is the host's child, and raises SIGCHLD when it ends. Hiding it would take a fork. */
#include "base/os/posix/native.h"

int native_spawn(struct spawn *spawn)
{
    return posix_spawn(&spawn->program, spawn->command[0], &spawn->actions, &spawn->attributes,
                       spawn->command, spawn->environment);
}
