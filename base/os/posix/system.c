/* The process's arguments, environment and locale. */
#include "base/os/system.h"

#include "base/os/posix/native.h"

#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

char **system_arguments(char **given)
{
    return given;
}

void system_at_exit(void (*function)(void))
{
    atexit(function);
}

const char *environment_get(const char *name)
{
    return native_is_privileged() ? NULL : getenv(name);
}

void environment_set(const char *name, const char *value)
{
    setenv(name, value, 1);
}

int system_process_id(void)
{
    return getpid();
}

void *locale_enter_plain(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void locale_leave(void *previous)
{
    freelocale(uselocale(previous));
}
