/* A helper's channel, limits and tools. The driver holds the job that ends them all. */
#include "base/os/helper.h"

#include "base/os/windows/win32.h"

#include <errno.h>
#include <io.h>
#include <psapi.h>
#include <signal.h>
#include <stdlib.h>

enum { MOST_TOOL_WORDS = 16 };

bool helper_open(struct channel *channel)
{
    HANDLE pipe = GetStdHandle(STD_INPUT_HANDLE);
    *channel = (struct channel){.handle = (intptr_t)pipe};
    return GetFileType(pipe) == FILE_TYPE_PIPE;
}

static void (*exhaustion_handler)(void);

static void handle_abort(int number)
{
    (void)number;
    if (errno == ENOMEM) /* NOLINT(bugprone-signal-handler): abort calls it, on its own thread */
        exhaustion_handler();
}

void helper_limit_memory(uint64_t bytes, void (*on_exhaustion)(void))
{
    exhaustion_handler = on_exhaustion;
    signal(SIGABRT, handle_abort);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                   .ProcessMemoryLimit = bytes};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

uint64_t helper_peak_bytes(void)
{
    PROCESS_MEMORY_COUNTERS memory = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return memory.PeakWorkingSetSize;
}

bool helper_start_thread(void *(*run)(void *))
{
    return thread_create("weft-helper", HELPER_STACK_BYTES, run, NULL);
}

/* A process's working folder cannot be removed, so an idle helper waits in the system's. */
bool helper_enter_folder(const char *path)
{
    wchar_t *wide = wide_text(path), system[MAX_PATH];
    bool is_entered = (wide && SetCurrentDirectoryW(wide)) ||
                      (GetSystemDirectoryW(system, MAX_PATH) && SetCurrentDirectoryW(system));
    free(wide);
    return is_entered;
}

void helper_end_with_channel(void)
{
    for (;;)
        Sleep(INFINITE);
}

static enum tool_outcome run_to_end(const char *const *words, const HANDLE streams[3],
                                    unsigned cpu_seconds)
{
    HANDLE process, job = job_start(words, streams, cpu_seconds, &process);
    if (!job)
        return TOOL_NOT_STARTED;
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    CloseHandle(job);
    return status > UINT8_MAX ? TOOL_KILLED : status ? TOOL_FAILED : TOOL_SUCCEEDED;
}

/* The last argument is "-", since few programs can open a file that is deleted on closing. */
enum tool_outcome helper_run_tool(const char *const *command, struct bytes input,
                                  unsigned cpu_seconds, struct buffer *output,
                                  struct buffer *errors)
{
    const char *words[MOST_TOOL_WORDS + 2] = {0};
    size_t count = 0;
    for (; count < MOST_TOOL_WORDS && command[count]; count++)
        words[count] = command[count];
    words[count] = "-";
    struct scratch_file files[3];
    HANDLE streams[3];
    for (int i = 0; i < 3; i++) {
        files[i] = scratch_file_open(i == 0 ? input : (struct bytes){0});
        streams[i] = files[i].descriptor < 0 ? NULL : (HANDLE)_get_osfhandle(files[i].descriptor);
        SetFilePointer(streams[i], 0, NULL, FILE_BEGIN);
    }
    enum tool_outcome outcome = run_to_end(words, streams, cpu_seconds);
    if (!scratch_file_read(&files[1], output) || !scratch_file_read(&files[2], errors))
        outcome = TOOL_NOT_STARTED;
    for (int i = 0; i < 3; i++)
        scratch_file_close(&files[i]);
    return outcome;
}
