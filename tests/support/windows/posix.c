#include "base/os/system.h"
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Every test then has a cache with a space and letters of three scripts in its path. */
__attribute__((constructor(101))) static void prepare(void)
{
    _set_fmode(_O_BINARY);
    if (!getenv("WEFT_TEST_HOST"))
        setenv("LOCALAPPDATA", WEFT_BUILD_FOLDER "/tests/Zoë Ж 織", 1);
}

/* A host does not take again the defaults that its test has unset. */
int setenv(const char *name, const char *value, int replaces)
{
    if (!replaces && (getenv(name) || getenv("WEFT_TEST_HOST")))
        return 0;
    _putenv_s(name, value);
    environment_set(name, value);
    return 0;
}

int unsetenv(const char *name)
{
    return _putenv_s(name, "");
}

char *mkdtemp(char *pattern)
{
    char *unique = unused_name("");
    memcpy(pattern + strlen(pattern) - 6, unique + 1, sizeof "XXXXXX");
    free(unique);
    return mkdir(pattern) ? NULL : pattern;
}

intptr_t pread(int file, void *bytes, size_t size, int64_t offset)
{
    return _lseeki64(file, offset, SEEK_SET) < 0 ? -1 : read(file, bytes, size);
}

int getpagesize(void)
{
    return 4096;
}

/* mingw's is the x87's instruction, which is far off for large angles. */
float sinf(float angle)
{
    static float (*sine)(float);
    if (!sine)
        sine = (void *)GetProcAddress(GetModuleHandleA("ucrtbase"), "sinf");
    return sine(angle);
}

int fnmatch(const char *pattern, const char *text, int flags)
{
    for (; *pattern != '*'; pattern++, text++)
        if (!*text || (*pattern != '?' && *pattern != *text))
            return *pattern != *text;
    while (fnmatch(pattern + 1, text, flags))
        if (!*text++)
            return 1;
    return 0;
}

void *mmap(void *start, size_t size, int protection, int flags, int file, long offset)
{
    (void)flags, (void)file, (void)offset;
    return VirtualAlloc(start, size, MEM_RESERVE | MEM_COMMIT,
                        protection ? PAGE_READWRITE : PAGE_NOACCESS);
}

int mprotect(void *start, size_t size, int protection)
{
    return !VirtualProtect(start, size, protection ? PAGE_READWRITE : PAGE_NOACCESS, &(DWORD){0});
}

int munmap(void *start, size_t size)
{
    (void)size;
    return !VirtualFree(start, 0, MEM_RELEASE);
}

static void *finished_fiber;

static void WINAPI run_fiber(void *argument)
{
    const ucontext_t *context = argument;
    context->function();
    finished_fiber = context->fiber;
    SwitchToFiber(context->uc_link->fiber);
}

void makecontext(ucontext_t *context, void (*function)(void), int argument_count)
{
    (void)argument_count;
    context->function = function;
    context->fiber = CreateFiberEx(0, context->uc_stack.ss_size, 0, run_fiber, context);
}

void swapcontext(ucontext_t *from, const ucontext_t *to)
{
    static void *first_fiber;
    first_fiber = first_fiber ? first_fiber : ConvertThreadToFiber(NULL);
    from->fiber = from->fiber ? from->fiber : first_fiber;
    SwitchToFiber(to->fiber);
    if (finished_fiber)
        DeleteFiber(finished_fiber);
    finished_fiber = NULL;
}
