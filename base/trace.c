/* Writes trace events, each under the stream's lock. */
#include "base/trace.h"

#include "base/json.h"
#include "base/log.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/lock.h"
#include "base/os/system.h"
#include "base/os/thread.h"
#include "base/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

/* The format counts in microseconds, and takes a fraction. */
#define TIME "%" PRIu64 ".%03u"
#define SPLIT(nanoseconds) (nanoseconds) / 1000, (unsigned)((nanoseconds) % 1000)

static FILE *file;
static atomic_bool is_open; /* cleared under the stream's lock */
static int process;

/* The child of a fork must not write its copy of the buffer. */
static void forget_file(void)
{
    is_open = false;
    stream_discard(file);
}

static void open_file(void)
{
    const char *pattern = settings()->trace;
    if (!pattern)
        return;
    process = system_process_id();
    char path[MOST_PATH_BYTES];
    const char *mark = strstr(pattern, "%p");
    if (mark)
        snprintf(path, sizeof path, "%.*s%d%s", (int)(mark - pattern), pattern, process, mark + 2);
    file = stream_create(mark ? path : pattern);
    if (!file) {
        log_warning("WEFT_TRACE=%s cannot be written: %s", pattern, strerror(errno));
        return;
    }
    fputs("[\n", file);
    watch_for_fork(NULL, NULL, forget_file);
    is_open = true;
}

bool trace_is_on(void)
{
    static struct once once;
    run_once(&once, open_file);
    return is_open;
}

/* The stream stays, since threads may still be on their way to its lock. */
__attribute__((destructor)) static void end_file(void)
{
    if (!is_open)
        return;
    stream_lock(file);
    is_open = false;
    fprintf(file,
            "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"args\":{\"name\":\"Weft\"}}\n]\n",
            process);
    if (fflush(file) != 0 || ferror(file))
        log_warning("WEFT_TRACE=%s could not be written to its end", settings()->trace);
    stream_unlock(file);
}

__attribute__((format(printf, 3, 4))) static void
write_event(const char *name, struct trace_point point, const char *format, ...)
{
    if (!is_open)
        return;
    stream_lock(file);
    if (is_open) {
        fputs("{\"name\":", file);
        json_write_text(file, name);
        fprintf(file, ",\"pid\":%d,\"tid\":%d,\"ts\":" TIME ",", process, point.thread,
                SPLIT(point.time));
        va_list arguments;
        va_start(arguments, format);
        vfprintf(file, format, arguments);
        va_end(arguments);
        fputs("},\n", file);
    }
    stream_unlock(file);
}

THREAD_VARIABLE(own_number, NULL)

/* Names the thread in the trace, the first time. */
static int this_thread(void)
{
    int thread = (int)(intptr_t)thread_get(&own_number);
    if (!thread && is_open) {
        char name[THREAD_NAME_BYTES] = "";
        thread = thread_identify(name);
        thread_set(&own_number, (void *)(intptr_t)thread);
        bool is_ours = strncmp(name, "weft-", 5) == 0 && !strpbrk(name, "\"\\");
        write_event("thread_name", (struct trace_point){0, thread},
                    "\"ph\":\"M\",\"args\":{\"name\":\"%s\"}", is_ours ? name : "host");
    }
    return thread;
}

struct trace_point trace_here(void)
{
    int thread = this_thread();
    return (struct trace_point){clock_nanoseconds(), thread};
}

uint64_t trace_begin(void)
{
    return trace_is_on() ? clock_nanoseconds() : 0;
}

void trace_end(const char *name, uint64_t start)
{
    if (!is_open)
        return;
    uint64_t duration = clock_nanoseconds() - start;
    write_event(name, (struct trace_point){start, this_thread()}, "\"ph\":\"X\",\"dur\":" TIME,
                SPLIT(duration));
}

void trace_chunk(const char *name, uint64_t start, uint64_t end, uint64_t first, uint64_t count)
{
    write_event(name, (struct trace_point){start, this_thread()},
                "\"ph\":\"X\",\"cat\":\"chunk\",\"dur\":" TIME ",\"args\":{\"first\":%" PRIu64
                ",\"count\":%" PRIu64 "}",
                SPLIT(end - start), first, count);
}

void trace_command(const char *name, const void *queue, uint64_t serial, uint64_t start,
                   uint64_t end)
{
    static _Atomic uint64_t last_id;
    uint64_t id = ++last_id;
    write_event(name, (struct trace_point){start, this_thread()},
                "\"ph\":\"b\",\"cat\":\"command\",\"id\":%" PRIu64
                ",\"args\":{\"queue\":\"%p\",\"serial\":%" PRIu64 "}",
                id, queue, serial);
    write_event(name, (struct trace_point){end, this_thread()},
                "\"ph\":\"e\",\"cat\":\"command\",\"id\":%" PRIu64, id);
}

void trace_arrow(struct trace_point from, struct trace_point to)
{
    static _Atomic uint64_t last_id;
    uint64_t id = ++last_id;
    write_event("wait", from, "\"ph\":\"s\",\"cat\":\"dependency\",\"id\":%" PRIu64, id);
    write_event("wait", to, "\"ph\":\"f\",\"bp\":\"e\",\"cat\":\"dependency\",\"id\":%" PRIu64, id);
}
