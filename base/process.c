/* posix_spawn alone shows in the host's wait() and SIGCHLD, and a double fork copies the host's
 * page tables. So a clone that shares the host's memory, and sends no signal when it ends, does the
 * spawning and leaves the program an orphan. */
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STACK_BYTES = 64 << 10,
    MOST_UNCOLLECTED = 16,
    /* Clear of the standard streams, which a host may have closed and may open again. */
    LOWEST_DESCRIPTOR = 10,
};

/* glibc's other name for clone. Sanitizers take the usual one for a fork. */
int clone_task(int (*function)(void *), void *stack, int flags, void *argument,
               ...) __asm__("__clone");

struct spawn {
    char *const *command;
    char *const *environment;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    pid_t program;
    int error;
};

__attribute__((no_sanitize("address", "thread"))) static int spawn_and_leave(void *argument)
{
    struct spawn *spawn = argument;
    spawn->error = posix_spawn(&spawn->program, spawn->command[0], &spawn->actions,
                               &spawn->attributes, spawn->command, spawn->environment);
    return 0;
}

static int spawn_through_clone(struct spawn *spawn, char *stack)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pid_t task = clone_task(spawn_and_leave, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, spawn);
    /* QEMU's user mode, which runs containers of other architectures, insists on the signal. */
    if (task < 0 && errno == EINVAL)
        task = clone_task(spawn_and_leave, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK | SIGCHLD,
                          spawn);
    int error = task < 0 ? errno : spawn->error;
    if (task > 0)
        waitpid(task, NULL, __WALL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

/* What the host preloads, such as a profiler or a sanitizer, is meant for the host. */
char **process_copy_environment(void)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **copy = (char **)calloc(count + 1, sizeof *copy);
    for (size_t i = 0, kept = 0; copy && i < count; i++)
        if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0) {
            copy[kept] = strdup(environ[i]);
            kept += copy[kept] != NULL;
        }
    return copy;
}

static bool describe_spawn(struct spawn *spawn, int socket, int their_number, bool shares_stderr)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_setsigdefault(&spawn->attributes, &all);
    posix_spawnattr_setsigmask(&spawn->attributes, &none);
    /* A group of its own keeps the terminal's signals away. A session would too, but Linux shares
     * CPU time between sessions without regard to nice values (sched(7), "autogroup"). */
    posix_spawnattr_setflags(&spawn->attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                                     POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn_file_actions_adddup2(&spawn->actions, socket, their_number);
    for (int stream = 0; stream < (shares_stderr ? STDERR_FILENO : STDERR_FILENO + 1); stream++)
        error |= posix_spawn_file_actions_addopen(&spawn->actions, stream, "/dev/null", O_RDWR, 0);
    return !error && !posix_spawn_file_actions_addclosefrom_np(&spawn->actions, their_number + 1);
}

/* A container's first process adopts the programs, and may never wait for them. So each start
 * collects those that have ended. Asking by group spares a child of the host with a reused id. */
static void collect_ended(pid_t started)
{
    static _Atomic pid_t programs[MOST_UNCOLLECTED];
    for (size_t i = 0; i < MOST_UNCOLLECTED; i++) {
        pid_t program = programs[i];
        if (program && waitpid(-program, NULL, WNOHANG))
            atomic_compare_exchange_strong(&programs[i], &program, 0);
        if (atomic_compare_exchange_strong(&programs[i], &(pid_t){0}, started))
            started = 0;
    }
}

static int spawn_with_socket(struct spawn spawn, int socket, int their_number, bool shares_stderr)
{
    char *stack = malloc(STACK_BYTES);
    posix_spawn_file_actions_init(&spawn.actions);
    posix_spawnattr_init(&spawn.attributes);
    int error = ENOMEM;
    if (stack && spawn.environment && describe_spawn(&spawn, socket, their_number, shares_stderr))
        error = spawn_through_clone(&spawn, stack);
    collect_ended(error ? 0 : spawn.program);
    posix_spawnattr_destroy(&spawn.attributes);
    posix_spawn_file_actions_destroy(&spawn.actions);
    free(stack);
    return error;
}

int process_start(char *const *command, char *const *environment, int their_number,
                  bool shares_stderr)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return -1;
    const struct spawn spawn = {.command = command, .environment = environment};
    int error = spawn_with_socket(spawn, ends[1], their_number, shares_stderr);
    int ours = error ? -1 : fcntl(ends[0], F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    error = error ? error : errno;
    close(ends[0]);
    close(ends[1]);
    errno = error;
    return ours;
}
