/* A pool of compiler processes, each of which serves one thread at a time. */
#include "driver/compiler/compiler_client.h"

#include "base/os/file.h"
#include "base/os/lock.h"
#include "base/os/shared_object.h"
#include "base/os/system.h"
#include "base/settings.h"
#include "weft/protocol.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct connection {
    bool is_busy; /* under `lock`; the channel belongs to the thread that set it */
    struct channel channel;
};

static struct connection connections[MOST_COMPILERS];
static struct mutex lock;
static struct condition one_is_free;
static char path[MOST_PATH_BYTES];
/* Copied on a thread of the host, since one that tunes may start a compiler too. */
static char **environment;

static void forget_in_child(void)
{
    for (size_t i = 0; i < MOST_COMPILERS; i++) {
        channel_close(&connections[i].channel);
        connections[i].is_busy = false;
    }
    lock = (struct mutex){0};
    one_is_free = (struct condition){0};
}

static void set_up(void)
{
    snprintf(path, sizeof path, "%s/%s", shared_object_own_folder(), system_names.compiler);
    environment = process_copy_environment();
    watch_for_fork(NULL, NULL, forget_in_child);
}

void compiler_use_beside(const char *library)
{
    compiler_path();
    snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(library, '/') - library), library,
             system_names.compiler);
}

const char *compiler_path(void)
{
    static struct once once;
    run_once(&once, set_up);
    return path;
}

/* A free connection: one whose process runs already, if there is any. */
static struct connection *find_free(void)
{
    struct connection *found = NULL;
    for (struct connection *next = connections; next < connections + MOST_COMPILERS; next++)
        if (!next->is_busy && (!found || (next->channel.handle && !found->channel.handle)))
            found = next;
    return found;
}

static struct connection *borrow(void)
{
    mutex_lock(&lock);
    struct connection *connection = NULL;
    while (!(connection = find_free()))
        condition_wait(&one_is_free, &lock, NEVER);
    connection->is_busy = true;
    mutex_unlock(&lock);
    return connection;
}

static void give_back(struct connection *connection)
{
    mutex_lock(&lock);
    connection->is_busy = false;
    condition_signal(&one_is_free);
    mutex_unlock(&lock);
}

static bool start(struct connection *connection)
{
    char mebibytes[24];
    snprintf(mebibytes, sizeof mebibytes, "%" PRIu64, settings()->compile_bytes >> 20);
    char *command[] = {path, mebibytes, NULL};
    return process_start(command, environment, settings()->log != 0, &connection->channel);
}

/* Returns 0, or the cause of the failure as an errno. */
static int converse(struct connection *connection, struct bytes request, struct buffer *reply)
{
    char *folder = path_make_absolute("");
    const struct channel *channel = &connection->channel;
    bool sent = channel_send(channel, (struct bytes){folder, folder ? strlen(folder) : 0}) &&
                channel_send(channel, request);
    uint64_t deadline =
        clock_nanoseconds() + (uint64_t)settings()->compile_seconds * NANOSECONDS_PER_SECOND;
    /* A compiler that stopped listening may have said why. */
    bool answered = (sent || errno == EPIPE) && channel_receive(channel, deadline, reply);
    int error = answered ? 0 : errno;
    free(folder);
    if (error)
        buffer_finish(reply);
    if (error || message_number(buffer_bytes(reply), WEFT_REPLY_LAST))
        channel_close(&connection->channel);
    return error;
}

__attribute__((format(printf, 2, 3))) static void fail(struct buffer *reply, const char *format,
                                                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t opened = message_open(reply, WEFT_REPLY_LOG);
    buffer_vprint(reply, format, arguments);
    message_close(reply, opened);
    va_end(arguments);
}

static void ask_through(struct connection *connection, struct bytes request, struct buffer *reply)
{
    /* A process that died while it was idle is replaced, unnoticed. */
    int error =
        channel_is_open(&connection->channel) ? converse(connection, request, reply) : EPIPE;
    if (error == EPIPE || error == ECONNRESET) {
        if (!start(connection)) {
            fail(reply, "error: cannot start %s: %s\n", path, strerror(errno));
            return;
        }
        error = converse(connection, request, reply);
    }
    if (error == ETIMEDOUT)
        fail(reply, "error: weft-compiler passed its limit of %u s (WEFT_COMPILE_SECONDS)\n",
             settings()->compile_seconds);
    else if (error == ENOMEM)
        reply->failed = true;
    else if (error)
        fail(reply, "error: weft-compiler ended without an answer: it crashed or was killed\n");
}

void compiler_ask(struct bytes request, struct buffer *reply)
{
    compiler_path();
    struct connection *connection = borrow();
    ask_through(connection, request, reply);
    give_back(connection);
}

struct heir compiler_start_heir(char *argument, size_t bytes)
{
    compiler_path();
    return heir_start((char *[]){path, argument, NULL}, environment, bytes);
}

void compiler_unload(void)
{
    compiler_path();
    mutex_lock(&lock);
    for (size_t i = 0; i < MOST_COMPILERS; i++)
        if (!connections[i].is_busy)
            channel_close(&connections[i].channel);
    mutex_unlock(&lock);
}
