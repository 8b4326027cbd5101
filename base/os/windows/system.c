/* The process's arguments, environment and locale. The host may have another C library. */
#include "base/os/system.h"

#include "base/os/windows/win32.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

const struct system_names system_names = {"weft.dll", "OpenCL.dll", "weft-compiler.exe"};

/* A DLL's own atexit comes too late, so the function goes to the C libraries that hosts use. */
void system_at_exit(void (*function)(void))
{
    static const char *const registrars[][2] = {{"ucrtbase.dll", "_crt_atexit"},
                                                {"msvcrt.dll", "atexit"}};
    for (size_t i = 0; i < ARRAYSIZE(registrars); i++) {
        HMODULE library = GetModuleHandleA(registrars[i][0]);
        void *registrar = library ? (void *)GetProcAddress(library, registrars[i][1]) : NULL;
        if (registrar)
            ((__typeof__(&atexit))registrar)(function);
    }
}

/* Callers keep the value, as that of getenv, so it is never freed. */
const char *environment_get(const char *name)
{
    wchar_t *wide = wide_text(name);
    DWORD count = wide ? GetEnvironmentVariableW(wide, NULL, 0) : 0;
    wchar_t *value = count ? calloc(count, sizeof *value) : NULL;
    if (value)
        GetEnvironmentVariableW(wide, value, count);
    char *narrow = narrow_text(value);
    free(wide);
    free(value);
    return narrow;
}

void environment_set(const char *name, const char *value)
{
    wchar_t *wide_name = wide_text(name), *wide_value = wide_text(value);
    if (wide_name && wide_value)
        SetEnvironmentVariableW(wide_name, wide_value);
    free(wide_name);
    free(wide_value);
}

int system_process_id(void)
{
    return (int)GetCurrentProcessId();
}

struct hosts_locale {
    int mode; /* of _configthreadlocale */
    char name[];
};

static struct hosts_locale plain_enough;

void *locale_enter_plain(void)
{
    if (!strcmp(localeconv()->decimal_point, "."))
        return &plain_enough;
    int mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    const char *name = setlocale(LC_NUMERIC, NULL);
    struct hosts_locale *previous = mode > 0 ? malloc(sizeof *previous + strlen(name) + 1) : NULL;
    if (!previous) {
        _configthreadlocale(mode > 0 ? mode : 0);
        return NULL;
    }
    previous->mode = mode;
    stpcpy(previous->name, name);
    setlocale(LC_NUMERIC, "C");
    return previous;
}

void locale_leave(void *previous)
{
    struct hosts_locale *locale = previous;
    if (locale == &plain_enough)
        return;
    setlocale(LC_NUMERIC, locale->name);
    _configthreadlocale(locale->mode);
    free(locale);
}
