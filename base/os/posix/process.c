/* Helpers at the far end of a socket, and the programs that the command runs. */
#include "base/os/process.h"

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/native.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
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
    MOST_UNCOLLECTED = 16,
    /* Clear of the standard streams, which a host may have closed and may open again. */
    LOWEST_DESCRIPTOR = 10,
};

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

/* The programs may be the host's children, as in a container's first process, which never waits for
 * them. So each start collects those that have ended. Asking by group spares a child of the host
 * with a reused id. */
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
    posix_spawn_file_actions_init(&spawn.actions);
    posix_spawnattr_init(&spawn.attributes);
    int error = ENOMEM;
    if (spawn.environment && describe_spawn(&spawn, socket))
        error = native_spawn(&spawn);
    collect_ended(error ? 0 : spawn.program);
    posix_spawnattr_destroy(&spawn.attributes);
    posix_spawn_file_actions_destroy(&spawn.actions);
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
    if (!zeros)
        return (struct heir){0};
    struct scratch_file pages = scratch_file_open((struct bytes){zeros, bytes});
    int file = fcntl(pages.descriptor, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    scratch_file_close(&pages);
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

static pid_t running;

/* The terminal's signals, which no process has sent, reach the program by themselves. */
static void pass_on(int number, siginfo_t *event, void *unused)
{
    (void)unused;
    if (event->si_pid)
        kill(running, number);
}

int process_run(char *const *command)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t all, previous;
    sigfillset(&all);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, the status is lost */
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int status = 0, error = posix_spawnp(&running, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; !error && i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = error;
    bool has_ended = !error && RETRY(waitpid(running, &status, 0)) > 0;
    if (!has_ended)
        return -1;
    pthread_sigmask(SIG_BLOCK, &all, NULL); /* the program's number is free for another */
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
