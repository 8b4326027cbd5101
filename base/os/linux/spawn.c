/* posix_spawn alone shows in the host's wait() and SIGCHLD, and a double fork copies the host's
 * page tables. So a clone that shares the host's memory, and sends no signal when it ends, does the
 * spawning and leaves the program an orphan. */
#include "base/os/posix/native.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { STACK_BYTES = 64 << 10 };

/* glibc's other name for clone. Sanitizers take the usual one for a fork. */
int clone_task(int (*function)(void *), void *stack, int flags, void *argument,
               ...) __asm__("__clone");

struct errand {
    struct spawn *spawn;
    int error;
};

__attribute__((no_sanitize("address", "thread"))) static int spawn_and_leave(void *argument)
{
    struct errand *errand = argument;
    struct spawn *spawn = errand->spawn;
    errand->error = posix_spawn(&spawn->program, spawn->command[0], &spawn->actions,
                                &spawn->attributes, spawn->command, spawn->environment);
    return 0;
}

int native_spawn(struct spawn *spawn)
{
    char *stack = malloc(STACK_BYTES);
    if (!stack)
        return ENOMEM;
    struct errand errand = {spawn, 0};
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pid_t task = clone_task(spawn_and_leave, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, &errand);
    /* QEMU's user mode, which runs containers of other architectures, insists on the signal. */
    if (task < 0 && errno == EINVAL)
        task = clone_task(spawn_and_leave, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK | SIGCHLD,
                          &errand);
    int error = task < 0 ? errno : errand.error;
    if (task > 0)
        waitpid(task, NULL, __WALL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    free(stack);
    return error;
}
