/* A cache entry is the result, the rest of the reply, and the result's size. The result comes first
 * so that the system's loader can open a shared object where it lies. */
#include "driver/compiler/compilation.h"

#include "base/log.h"
#include "base/os/file.h"
#include "base/os/lock.h"
#include "base/os/system.h"
#include "base/os/thread.h"
#include "base/trace.h"
#include "driver/compiler/cache.h"
#include "driver/compiler/compiler_client.h"
#include "weft/protocol.h"

#include <string.h>

/* Threads that want one key share a lock, so that the first compiles and the others find its entry.
 */
enum { STRIPE_COUNT = 256 };
static struct mutex stripes[STRIPE_COUNT];

static struct digest compiler_identity;

static void reset_stripes(void)
{
    memset(stripes, 0, sizeof stripes);
}

static void set_up(void)
{
    struct file_status status = file_status(compiler_path());
    struct digest path = digest_of((struct bytes){compiler_path(), strlen(compiler_path())});
    /* A cluster's nodes share a cache, and code that is linked to a newer libm may not load. */
    const char *version = system_library_version();
    struct digest library = digest_of((struct bytes){version, strlen(version)});
    const uint64_t marks[] = {path.low, status.bytes, status.modified, library.low};
    compiler_identity = digest_of((struct bytes){(const char *)marks, sizeof marks});
    watch_for_fork(NULL, NULL, reset_stripes);
}

struct digest compilation_key(struct bytes subject)
{
    static struct once once;
    run_once(&once, set_up);
    const struct digest parts[] = {compiler_identity, digest_of(subject)};
    return digest_of((struct bytes){(const char *)parts, sizeof parts});
}

struct digest compilation_quick_key(struct digest key, uint64_t rounds)
{
    const uint64_t parts[] = {key.low, key.high, rounds};
    return digest_of((struct bytes){(const char *)parts, sizeof parts});
}

static bool dependencies_hold(struct bytes reply)
{
    for (struct bytes file; message_next(&reply, WEFT_REPLY_DEPENDENCY, &file);) {
        const char *path = message_text(file, WEFT_FILE_PATH);
        if (!digest_matches(digest_of_path(path), message_get(file, WEFT_FILE_DIGEST))) {
            log_message(LOG_CACHE, "changed: %s", path);
            return false;
        }
    }
    return true;
}

bool compilation_unpack(struct compilation *compilation, struct bytes entry)
{
    uint64_t size = 0;
    if (entry.size < sizeof size)
        return false;
    entry.size -= sizeof size;
    memcpy(&size, entry.data + entry.size, sizeof size);
    if (size > entry.size)
        return false;
    compilation->result = (struct bytes){entry.data, size};
    compilation->reply = (struct bytes){entry.data + size, entry.size - size};
    return true;
}

bool compilation_recall(struct compilation *compilation, struct digest key)
{
    uint64_t start = trace_begin();
    *compilation = (struct compilation){.key = key};
    compilation->is_cached = cache_read(key, &compilation->storage) &&
                             compilation_unpack(compilation, buffer_bytes(&compilation->storage)) &&
                             dependencies_hold(compilation->reply);
    if (!compilation->is_cached)
        compilation_finish(compilation);
    trace_end(compilation->is_cached ? "cache hit" : "cache miss", start);
    return compilation->is_cached;
}

static bool store(const struct compilation *compilation)
{
    static const uint32_t kept[] = {
        WEFT_REPLY_LOG,         WEFT_REPLY_DEPENDENCY,  WEFT_REPLY_VARIABLE_BYTES,
        WEFT_REPLY_VARIABLES,   WEFT_REPLY_NANOSECONDS, WEFT_REPLY_SOURCE,
        WEFT_REPLY_UNKNOWN_CPU, WEFT_REPLY_QUICK};
    struct buffer entry = {0};
    buffer_append(&entry, compilation->result.data, compilation->result.size);
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        struct bytes rest = compilation->reply;
        for (struct bytes value; message_next(&rest, kept[i], &value);)
            message_put(&entry, kept[i], value.data, value.size);
    }
    buffer_append(&entry, &(uint64_t){compilation->result.size}, sizeof(uint64_t));
    bool stored = !entry.failed && cache_write(compilation->key, buffer_bytes(&entry));
    buffer_finish(&entry);
    return stored;
}

static void compile(struct compilation *compilation, struct bytes request)
{
    uint64_t start = trace_begin();
    compiler_ask(request, &compilation->storage);
    trace_end("compile", start);
    struct bytes reply = buffer_bytes(&compilation->storage);
    compilation->reply = reply;
    compilation->result = message_get(reply, WEFT_REPLY_RESULT);
    if (message_number(reply, WEFT_REPLY_QUICK))
        compilation->key =
            compilation_quick_key(compilation->key, message_number(reply, WEFT_REPLY_QUICK));
    /* A file that changed during the build may have been read in either state. */
    compilation->is_cached = compilation->result.data && cache_folder() &&
                             !message_number(reply, WEFT_REPLY_TRANSIENT) &&
                             dependencies_hold(reply) && store(compilation);
}

bool compilation_run(struct compilation *compilation, struct digest key,
                     const struct buffer *request)
{
    *compilation = (struct compilation){.key = key};
    if (request->failed)
        return false;
    /* A thread that is cancelled while it waits would keep its lock and its compiler. */
    bool was_cancellable = thread_allow_cancelling(false);
    struct mutex *stripe = &stripes[key.high % STRIPE_COUNT];
    mutex_lock(stripe);
    if (!compilation_recall(compilation, key))
        compile(compilation, buffer_bytes(request));
    mutex_unlock(stripe);
    thread_allow_cancelling(was_cancellable);
    return compilation->result.data != NULL;
}

const char *compilation_log(const struct compilation *compilation)
{
    const char *log = message_get(compilation->reply, WEFT_REPLY_LOG).data;
    return log ? log : compilation->result.data ? "" : "error: out of host memory\n";
}

void compilation_finish(struct compilation *compilation)
{
    buffer_finish(&compilation->storage);
    *compilation = (struct compilation){.key = compilation->key};
}
