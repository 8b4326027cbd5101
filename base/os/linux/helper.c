/* A helper's limits, heap and tools on Linux with glibc. */
#include "base/os/helper.h"

#include "base/os/file.h"
#include "base/os/linux/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STACK_BYTES = 512 << 20,
    HEAP_STEP_BYTES = 16 << 20,
    PAGE_BYTES = 4096,
    HUGE_PAGE_BYTES = 2 << 20,
    MOST_TOOL_WORDS = 16,
};

/* Page faults are much of a short job, so there is one heap that grows in large steps and starts in
 * huge pages. This runs before LLVM's constructors, which already allocate. */
__attribute__((constructor(101))) static void prepare_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * HEAP_STEP_BYTES);
    /* The first pages are small already. A block that is never used takes all but the last of them.
     */
    static char *volatile filler;
    char *start = malloc(1);
    size_t gap = -(uintptr_t)start % HUGE_PAGE_BYTES;
    filler = realloc(start, gap > PAGE_BYTES ? gap - PAGE_BYTES : 1);
    if (filler)
        madvise(filler + -(uintptr_t)filler % HUGE_PAGE_BYTES, HEAP_STEP_BYTES / 2, MADV_HUGEPAGE);
}

static void close_inherited(const char *name, void *unused)
{
    (void)unused;
    int descriptor = (int)strtol(name, NULL, 10);
    /* What this process has opened itself, such as the listing, is to be closed on exec. */
    if (descriptor > HELPER_SOCKET && fcntl(descriptor, F_GETFD) == 0)
        close(descriptor);
}

bool helper_open(struct channel *channel)
{
    struct stat status;
    if (fstat(HELPER_SOCKET, &status) || !S_ISSOCK(status.st_mode))
        return false;
    *channel = (struct channel){HELPER_SOCKET, status.st_ino};
    folder_list("/proc/self/fd", close_inherited, NULL);
    return !fcntl(HELPER_SOCKET, F_SETFD, FD_CLOEXEC);
}

static void (*exhaustion_handler)(void);

static void handle_abort(int number)
{
    (void)number;
    if (errno == ENOMEM)
        exhaustion_handler();
}

static void lower_limit(int resource, rlim_t limit)
{
    struct rlimit limits;
    if (!getrlimit(resource, &limits) && limits.rlim_cur > limit) {
        limits.rlim_cur = limit;
        setrlimit(resource, &limits);
    }
}

/* The stack is only reserved, but the system counts all of it as data. */
void helper_limit_memory(uint64_t bytes, void (*on_exhaustion)(void))
{
    exhaustion_handler = on_exhaustion;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = handle_abort}, NULL);
    lower_limit(RLIMIT_DATA, bytes + STACK_BYTES);
    lower_limit(RLIMIT_CORE, 0);
}

uint64_t helper_peak_bytes(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : (uint64_t)usage.ru_maxrss << 10;
}

bool helper_start_thread(void *(*run)(void *))
{
    pthread_attr_t attributes;
    pthread_t thread;
    return !pthread_attr_init(&attributes) &&
           !pthread_attr_setstacksize(&attributes, STACK_BYTES) &&
           !pthread_create(&thread, &attributes, run, NULL);
}

bool helper_enter_folder(const char *path)
{
    return !chdir(path ? path : "/") || !chdir("/proc/self");
}

/* process_start has made this process the leader of a new group. */
void helper_end_with_channel(void)
{
    struct pollfd hang_up = {.fd = HELPER_SOCKET, .events = POLLRDHUP};
    TEMP_FAILURE_RETRY(poll(&hang_up, 1, -1));
    if (getpgrp() == getpid())
        kill(0, SIGKILL);
    _exit(EXIT_SUCCESS);
}

enum tool_outcome helper_run_tool(const char *const *command, struct bytes input,
                                  unsigned cpu_seconds, struct buffer *output,
                                  struct buffer *errors)
{
    const char *words[MOST_TOOL_WORDS + 2] = {command[0]};
    size_t count = 1;
    for (; count < MOST_TOOL_WORDS && command[count]; count++)
        words[count] = command[count];
    words[count] = "/proc/self/fd/0";
    struct scratch_file streams[3];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        streams[i] = scratch_file_open(i == STDIN_FILENO ? input : (struct bytes){0});
        posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor, i);
    }
    pid_t child = 0;
    int error = posix_spawn(&child, command[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error && cpu_seconds)
        prlimit(child, RLIMIT_CPU, &(struct rlimit){cpu_seconds, cpu_seconds}, NULL);
    int status = 0;
    if (!error && (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 ||
                   !scratch_file_read(&streams[STDOUT_FILENO], output) ||
                   !scratch_file_read(&streams[STDERR_FILENO], errors)))
        error = errno;
    for (int i = 0; i < 3; i++)
        scratch_file_close(&streams[i]);
    errno = error;
    if (error || WIFSIGNALED(status))
        return error ? TOOL_NOT_STARTED : TOOL_KILLED;
    return status ? TOOL_FAILED : TOOL_SUCCEEDED;
}
