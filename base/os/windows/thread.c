/* Threads, whose handles here are their numbers. */
#include "base/os/thread.h"

#include "base/os/windows/win32.h"

#include <stdlib.h>

/* mingw's headers lack these two. */
HRESULT WINAPI SetThreadDescription(HANDLE thread, const wchar_t *name);
HRESULT WINAPI GetThreadDescription(HANDLE thread, wchar_t **name);

enum { STACK_BYTES = 8 << 20 };

DWORD thread_create(const char *name, size_t stack_bytes, void *(*run)(void *), void *argument)
{
    DWORD number;
    HANDLE thread = CreateThread(NULL, stack_bytes, (LPTHREAD_START_ROUTINE)(void (*)(void))run,
                                 argument, STACK_SIZE_PARAM_IS_A_RESERVATION, &number);
    if (!thread)
        return 0;
    wchar_t *wide = wide_text(name);
    if (wide)
        SetThreadDescription(thread, wide);
    free(wide);
    CloseHandle(thread);
    return number;
}

thread_handle thread_start(const char *name, void *(*run)(void *), void *argument)
{
    return thread_create(name, STACK_BYTES, run, argument);
}

thread_handle thread_self(void)
{
    return GetCurrentThreadId();
}

void thread_yield(void)
{
    SwitchToThread();
}

int thread_identify(char name[THREAD_NAME_BYTES])
{
    wchar_t *wide = NULL;
    GetThreadDescription(GetCurrentThread(), &wide);
    char *narrow = narrow_text(wide);
    snprintf(name, THREAD_NAME_BYTES, "%s", narrow ? narrow : "");
    free(narrow);
    LocalFree(wide);
    return (int)GetCurrentThreadId();
}

bool thread_allow_cancelling(bool is_allowed)
{
    (void)is_allowed;
    return false;
}

size_t thread_stack_room(void)
{
    ULONG_PTR bottom, top, here = (uintptr_t)__builtin_frame_address(0);
    GetCurrentThreadStackLimits(&bottom, &top);
    return here > bottom && here < top ? here - bottom : 0;
}

/* Only the variables of fibers have a function to finish them. */
struct thread_variable thread_variable_create(void (*finish)(void *value))
{
    return (struct thread_variable){FlsAlloc(finish) + 1};
}

void *thread_get(const struct thread_variable *variable)
{
    return variable->key ? FlsGetValue((DWORD)variable->key - 1) : NULL;
}

bool thread_set(const struct thread_variable *variable, const void *value)
{
    return variable->key && FlsSetValue((DWORD)variable->key - 1, (void *)value);
}
