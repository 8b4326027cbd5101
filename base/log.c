/* Writes log lines, each in one piece. */
#include "base/log.h"

#include "base/os/file.h"
#include "base/settings.h"

#include <stdarg.h>
#include <stdio.h>

bool log_is_enabled(enum log_topic topic)
{
    return settings()->log & topic;
}

__attribute__((format(printf, 1, 0))) static void write_line(const char *format, va_list arguments)
{
    stream_lock(stderr);
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    stream_unlock(stderr);
}

void log_message(enum log_topic topic, const char *format, ...)
{
    if (!log_is_enabled(topic))
        return;
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}
