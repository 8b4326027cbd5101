/* posix_spawn alone shows in the host's wait() and SIGCHLD, and a double fork copies the host's
 * page tables. So a clone that shares the host's memory, and sends no signal when it ends, does the
 * spawning and leaves the program an orphan. */
#include "base/os/process.h"

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/linux/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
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
    int streams[3]; /* its standard ones; negative for none */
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

static bool describe_spawn(struct spawn *spawn, int socket)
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
    int error = 0;
    for (int i = 0; i < 3; i++)
        error |= spawn->streams[i] < 0
                     ? posix_spawn_file_actions_addopen(&spawn->actions, i, "/dev/null", O_RDWR, 0)
                     : posix_spawn_file_actions_adddup2(&spawn->actions, spawn->streams[i], i);
    return !error && !posix_spawn_file_actions_adddup2(&spawn->actions, socket, HELPER_SOCKET);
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

static int spawn_with_socket(struct spawn spawn, int socket)
{
    char *stack = malloc(STACK_BYTES);
    posix_spawn_file_actions_init(&spawn.actions);
    posix_spawnattr_init(&spawn.attributes);
    int error = ENOMEM;
    if (stack && spawn.environment && describe_spawn(&spawn, socket))
        error = spawn_through_clone(&spawn, stack);
    collect_ended(error ? 0 : spawn.program);
    posix_spawnattr_destroy(&spawn.attributes);
    posix_spawn_file_actions_destroy(&spawn.actions);
    free(stack);
    return error;
}

/* The new number is not HELPER_SOCKET either, which old versions of glibc would close on exec. */
static int move_up(int descriptor)
{
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    close(descriptor);
    return moved;
}

static bool start_helper(struct spawn spawn, struct channel *channel)
{
    int ends[2];
    *channel = (struct channel){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return false;
    int ours = move_up(ends[0]), theirs = move_up(ends[1]);
    struct stat status = {0};
    int error =
        ours < 0 || theirs < 0 || fstat(ours, &status) ? EMFILE : spawn_with_socket(spawn, theirs);
    close(theirs);
    if (error)
        close(ours);
    else
        *channel = (struct channel){ours, status.st_ino};
    errno = error;
    return !error;
}

bool process_start(char *const *command, char *const *environment, bool shares_stderr,
                   struct channel *channel)
{
    int errors = shares_stderr && fcntl(STDERR_FILENO, F_GETFD) >= 0 ? STDERR_FILENO : -1;
    return start_helper((struct spawn){command, environment, .streams = {-1, -1, errors}}, channel);
}

struct heir heir_start(char *const *command, char *const *environment, size_t bytes)
{
    char *zeros = calloc(1, bytes);
    int file = zeros ? move_up(scratch_file_open((struct bytes){zeros, bytes}).descriptor) : -1;
    free(zeros);
    struct heir heir = {.memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0),
                        .bytes = bytes};
    struct spawn spawn = {command, environment, .streams = {file, fileno(stdout), -1}};
    if (file < 0 || heir.memory == MAP_FAILED)
        heir = (struct heir){0};
    else if (lseek(file, 0, SEEK_SET) || !start_helper(spawn, &heir.channel))
        heir_release(&heir);
    close(file);
    return heir;
}

void heir_release(struct heir *heir)
{
    struct heir old = *heir;
    *heir = (struct heir){0}; /* first, for the child of another thread's fork */
    channel_close(&old.channel);
    if (old.memory)
        munmap(old.memory, old.bytes);
}

bool channel_is_open(const struct channel *channel)
{
    struct stat status;
    return channel->handle && !fstat((int)channel->handle, &status) && S_ISSOCK(status.st_mode) &&
           status.st_ino == channel->identity;
}

void channel_close(struct channel *channel)
{
    if (channel_is_open(channel))
        close((int)channel->handle);
    *channel = (struct channel){0};
}

/* A packet is its 32-bit size and its bytes. */
bool channel_send(const struct channel *channel, struct bytes packet)
{
    uint32_t size = (uint32_t)packet.size;
    return descriptor_write((int)channel->handle, true,
                            (struct bytes){(char *)&size, sizeof size}) &&
           descriptor_write((int)channel->handle, true, packet);
}

bool channel_receive(const struct channel *channel, uint64_t deadline, struct buffer *packet)
{
    struct pollfd readable = {.fd = (int)channel->handle, .events = POLLIN};
    for (bool is_ready = deadline == NEVER; !is_ready;) {
        uint64_t now = clock_nanoseconds();
        errno = ETIMEDOUT;
        if (now >= deadline)
            return false;
        is_ready = poll(&readable, 1, (int)((deadline - now) / 1000000) + 1) > 0;
    }
    uint32_t size = 0;
    if (!descriptor_read(readable.fd, sizeof size, packet))
        return false;
    packet->size -= sizeof size;
    memcpy(&size, packet->data + packet->size, sizeof size);
    return descriptor_read(readable.fd, size, packet);
}

void process_become(char *const *command)
{
    execvp(command[0], command);
}

int process_run(char *const *command)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t awaited, previous;
    sigemptyset(&awaited);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&awaited, numbers[i]);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, the status is lost */
    pthread_sigmask(SIG_BLOCK, &awaited, &previous);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t program;
    int status = 0, error = posix_spawnp(&program, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    /* The terminal's signals reach the program by themselves. */
    for (siginfo_t event; !error && !waitpid(program, &status, WNOHANG);)
        if (sigwaitinfo(&awaited, &event) > 0 && event.si_code == SI_USER)
            kill(program, event.si_signo);
    errno = error;
    if (error)
        return -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
