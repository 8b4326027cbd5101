/* A helper's channel, limits and tools. */
#include "base/os/helper.h"

#include "base/os/file.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/native.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TOOL_WORDS = 16 };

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
    folder_list(native_descriptor_folder, close_inherited, NULL);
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
    lower_limit(RLIMIT_DATA, bytes + HELPER_STACK_BYTES);
    lower_limit(RLIMIT_CORE, 0);
}

bool helper_start_thread(void *(*run)(void *))
{
    pthread_attr_t attributes;
    pthread_t thread;
    return !pthread_attr_init(&attributes) &&
           !pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES) &&
           !pthread_create(&thread, &attributes, run, NULL);
}

bool helper_enter_folder(const char *path)
{
    return !chdir(path ? path : "/") || !chdir(native_descriptor_folder);
}

/* process_start has made this process the leader of a new group. */
void helper_end_with_channel(void)
{
    native_await_hang_up(HELPER_SOCKET);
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
    char standard_input[32];
    snprintf(standard_input, sizeof standard_input, "%s/0", native_descriptor_folder);
    words[count] = standard_input;
    struct scratch_file streams[3];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        streams[i] = scratch_file_open(i == STDIN_FILENO ? input : (struct bytes){0});
        lseek(streams[i].descriptor, 0, SEEK_SET);
        posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor, i);
    }
    pid_t child = 0;
    int error = posix_spawn(&child, command[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error && cpu_seconds)
        native_limit_cpu_time(child, cpu_seconds);
    int status = 0;
    bool has_ended = !error && RETRY(waitpid(child, &status, 0)) > 0;
    if (!error && (!has_ended || !scratch_file_read(&streams[STDOUT_FILENO], output) ||
                   !scratch_file_read(&streams[STDERR_FILENO], errors)))
        error = errno;
    for (int i = 0; i < 3; i++)
        scratch_file_close(&streams[i]);
    errno = error;
    if (error || WIFSIGNALED(status))
        return error ? TOOL_NOT_STARTED : TOOL_KILLED;
    return status ? TOOL_FAILED : TOOL_SUCCEEDED;
}
