/* A pool of compiler processes, each of which serves one thread at a time. */
#include "driver/compiler/compiler_client.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/settings.h"
#include "base/shared_object.h"
#include "base/transfer.h"
#include "weft/protocol.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_COMPILERS = 8 };

struct connection {
    bool is_busy; /* under `lock`; the other fields belong to the thread that set it */
    bool is_open;
    int socket;
    ino_t inode; /* a host may close the descriptor, and give its number to another file */
};

static struct connection connections[MOST_COMPILERS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_is_free = PTHREAD_COND_INITIALIZER;
static char path[PATH_MAX];
/* Copied on a thread of the host, since one that tunes may start a compiler too. */
static char **environment;

static bool is_still_ours(const struct connection *connection)
{
    struct stat status;
    return connection->is_open && !fstat(connection->socket, &status) && S_ISSOCK(status.st_mode) &&
           status.st_ino == connection->inode;
}

/* The compiler ends when its socket closes. */
static void hang_up(struct connection *connection)
{
    if (is_still_ours(connection))
        close(connection->socket);
    connection->is_open = false;
}

static void forget_in_child(void)
{
    for (size_t i = 0; i < MOST_COMPILERS; i++) {
        hang_up(&connections[i]);
        connections[i].is_busy = false;
    }
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&one_is_free, NULL);
}

static void set_up(void)
{
    snprintf(path, sizeof path, "%s/weft-compiler", shared_object_own_folder());
    environment = process_copy_environment();
    pthread_atfork(NULL, NULL, forget_in_child);
}

void compiler_use_beside(const char *library)
{
    compiler_path();
    snprintf(path, sizeof path, "%.*s/weft-compiler", (int)(strrchr(library, '/') - library),
             library);
}

const char *compiler_path(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    return path;
}

/* One whose process runs already, if there is any. */
static struct connection *find_free(void)
{
    struct connection *found = NULL;
    for (struct connection *next = connections; next < connections + MOST_COMPILERS; next++)
        if (!next->is_busy && (!found || (next->is_open && !found->is_open)))
            found = next;
    return found;
}

static struct connection *borrow(void)
{
    pthread_mutex_lock(&lock);
    struct connection *connection = NULL;
    while (!(connection = find_free()))
        pthread_cond_wait(&one_is_free, &lock);
    connection->is_busy = true;
    pthread_mutex_unlock(&lock);
    return connection;
}

static void give_back(struct connection *connection)
{
    pthread_mutex_lock(&lock);
    connection->is_busy = false;
    pthread_cond_signal(&one_is_free);
    pthread_mutex_unlock(&lock);
}

static bool start(struct connection *connection)
{
    char mebibytes[24];
    snprintf(mebibytes, sizeof mebibytes, "%" PRIu64, settings()->compile_bytes >> 20);
    char *command[] = {path, mebibytes, NULL};
    struct stat status;
    connection->socket =
        process_start(command, environment, WEFT_COMPILER_SOCKET, settings()->log != 0);
    connection->is_open = connection->socket >= 0 && !fstat(connection->socket, &status);
    if (connection->is_open)
        connection->inode = status.st_ino;
    return connection->is_open;
}

static bool await_reply(int socket)
{
    uint64_t deadline =
        clock_nanoseconds() + (uint64_t)settings()->compile_seconds * NANOSECONDS_PER_SECOND;
    struct pollfd readable = {.fd = socket, .events = POLLIN};
    for (uint64_t now; (now = clock_nanoseconds()) < deadline;)
        if (poll(&readable, 1, (int)((deadline - now) / 1000000) + 1) > 0)
            return true;
    errno = ETIMEDOUT;
    return false;
}

/* Returns 0, or the cause of the failure as an errno. */
static int converse(struct connection *connection, struct bytes request, struct buffer *reply)
{
    char *folder = getcwd(NULL, 0);
    int socket = connection->socket;
    bool sent = transfer_send(socket, (struct bytes){folder, folder ? strlen(folder) : 0}) &&
                transfer_send(socket, request);
    /* A compiler that stopped listening may have said why. */
    bool answered =
        (sent || errno == EPIPE) && await_reply(socket) && transfer_receive(socket, reply);
    int error = answered ? 0 : errno;
    free(folder);
    if (error)
        buffer_finish(reply);
    if (error || message_number(buffer_bytes(reply), WEFT_REPLY_LAST))
        hang_up(connection);
    return error;
}

__attribute__((format(printf, 2, 3))) static void fail(struct buffer *reply, const char *format,
                                                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *log = NULL;
    if (vasprintf(&log, format, arguments) >= 0) {
        message_put_text(reply, WEFT_REPLY_LOG, log);
        free(log);
    }
    va_end(arguments);
}

static void ask_through(struct connection *connection, struct bytes request, struct buffer *reply)
{
    /* A process that died while it was idle is replaced, unnoticed. */
    int error = is_still_ours(connection) ? converse(connection, request, reply) : EPIPE;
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

void compiler_unload(void)
{
    compiler_path();
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MOST_COMPILERS; i++)
        if (!connections[i].is_busy)
            hang_up(&connections[i]);
    pthread_mutex_unlock(&lock);
}
