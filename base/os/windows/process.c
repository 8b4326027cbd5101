/* Starts programs. A helper's channel is a named pipe, which it has as its standard input, and the
 * channel's identity is the helper's job. */
#include "base/os/process.h"

#include "base/os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PIPE_BYTES = 64 << 10 };

/* CreateProcess copies the environment under a lock. */
char **process_copy_environment(void)
{
    static char *unused;
    return &unused;
}

/* Backslashes are doubled only before a quote, as CommandLineToArgvW expects. */
static wchar_t *command_line(const char *const *command)
{
    struct buffer line = {0};
    for (; *command; command++) {
        bool is_quoted = !**command || strpbrk(*command, " \t\"");
        buffer_append(&line, "\"", is_quoted);
        for (const char *at = *command; *at; at++) {
            char next = at[strspn(at, "\\")];
            buffer_append(&line, "\\", is_quoted && (next == '"' || !next));
            buffer_append(&line, at, 1);
        }
        buffer_append(&line, "\"", is_quoted);
        buffer_append(&line, command[1] ? " " : "", 1);
    }
    wchar_t *wide = line.failed ? NULL : wide_text(line.data);
    buffer_finish(&line);
    return wide;
}

static bool create(const char *const *command, DWORD flags, STARTUPINFOW *start,
                   PROCESS_INFORMATION *process)
{
    wchar_t *line = command_line(command);
    errno = ENOMEM;
    bool is_created = line && succeeded(CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL,
                                                       NULL, start, process));
    free(line);
    return is_created;
}

/* The process inherits copies of the streams, and none of the host's other handles. */
static bool create_suspended(const char *const *command, const HANDLE streams[3],
                             PROCESS_INFORMATION *process)
{
    HANDLE self = GetCurrentProcess(), copies[3] = {0};
    for (int i = 0; i < 3; i++)
        DuplicateHandle(self, streams[i], self, &copies[i], 0, TRUE, DUPLICATE_SAME_ACCESS);
    uint64_t list[32];
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = copies[0],
                             .hStdOutput = copies[1],
                             .hStdError = copies[2]},
                            (void *)list};
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | DETACHED_PROCESS;
    bool is_created =
        succeeded(InitializeProcThreadAttributeList((void *)list, 1, 0, &(SIZE_T){sizeof list}) &&
                  UpdateProcThreadAttribute((void *)list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                            (void *)copies, sizeof copies, NULL, NULL)) &&
        create(command, flags, &start.StartupInfo, process);
    for (int i = 0; i < 3; i++)
        handle_close(copies[i]);
    return is_created;
}

HANDLE job_start(const char *const *command, const HANDLE streams[3], unsigned cpu_seconds,
                 HANDLE *process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation = {.PerProcessUserTimeLimit.QuadPart = 10000000LL * cpu_seconds,
                                  .LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                                (cpu_seconds ? JOB_OBJECT_LIMIT_PROCESS_TIME : 0)}};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    PROCESS_INFORMATION started;
    if (!succeeded(job) || !create_suspended(command, streams, &started)) {
        handle_close(job);
        return NULL;
    }
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    *process = started.hProcess;
    return job;
}

/* The pipe has one instance, so if another process took its far end first, this fails. */
static bool create_pipe(HANDLE *ours, HANDLE *theirs)
{
    char *name = unused_name("\\\\.\\pipe\\weft");
    const DWORD mode = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    HANDLE pipe = name ? CreateNamedPipeA(name, mode, PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES,
                                          PIPE_BYTES, 0, NULL)
                       : INVALID_HANDLE_VALUE;
    *ours = succeeded(pipe != INVALID_HANDLE_VALUE) ? pipe : NULL;
    *theirs =
        *ours ? handle_open(name, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_OVERLAPPED)
              : NULL;
    free(name);
    return *theirs;
}

bool process_start(char *const *command, char *const *environment, bool shares_stderr,
                   struct channel *channel)
{
    (void)environment;
    HANDLE nowhere = handle_open("NUL", GENERIC_WRITE, OPEN_EXISTING, 0);
    HANDLE errors = shares_stderr ? GetStdHandle(STD_ERROR_HANDLE) : NULL;
    HANDLE ours, job = NULL, process = NULL,
                 streams[3] = {NULL, nowhere, errors ? errors : nowhere};
    if (create_pipe(&ours, &streams[0]))
        job = job_start((const char *const *)command, streams, 0, &process);
    handle_close(process);
    handle_close(streams[0]);
    handle_close(nowhere);
    if (!job)
        handle_close(ours);
    *channel = (struct channel){job ? (intptr_t)ours : 0, (uintptr_t)job};
    return job;
}

/* A helper's job ends it with the host, so there are no heirs. */
struct heir heir_start(char *const *command, char *const *environment, size_t bytes)
{
    (void)command, (void)environment, (void)bytes;
    return (struct heir){0};
}

void heir_release(struct heir *heir)
{
    *heir = (struct heir){0};
}

void process_become(char *const *command)
{
    int status = process_run(command);
    if (status != -1)
        exit(status);
}

/* The console's signals reach the program by themselves. */
static BOOL WINAPI leave_to_program(DWORD event)
{
    (void)event;
    return TRUE;
}

int process_run(char *const *command)
{
    PROCESS_INFORMATION process;
    SetConsoleCtrlHandler(leave_to_program, TRUE);
    if (!create((const char *const *)command, 0, &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)},
                &process))
        return -1;
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject(process.hProcess, INFINITE);
    GetExitCodeProcess(process.hProcess, &status);
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return (int)(status & INT_MAX); /* a crash's status has the sign bit */
}
