/* Writes log lines, each in one piece. */
#include "base/log.h"

#include "base/os/file.h"
#include "base/settings.h"

bool log_is_enabled(enum log_topic topic)
{
    return settings()->log & topic;
}

void log_message(enum log_topic topic, const char *format, ...)
{
    if (topic != LOG_ALWAYS && !log_is_enabled(topic))
        return;
    va_list arguments;
    va_start(arguments, format);
    stream_lock(stderr);
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    stream_unlock(stderr);
    va_end(arguments);
}
