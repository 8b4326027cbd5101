/* An entry is its contents, its key and a digest of the contents. */
#include "driver/compiler/cache.h"

#include "base/log.h"
#include "base/os/file.h"
#include "base/os/lock.h"
#include "base/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".weft"

enum {
    KEY_DIGITS = 32,
    MOST_NAME_BYTES = KEY_DIGITS + sizeof SUFFIX + 7,
    BLOCK_BYTES = 4096,
    /* The folder is measured about this many times while its limit's worth is written. */
    TRIMS_PER_LIMIT = 16,
};

struct trailer {
    struct digest key;
    struct digest checksum;
};

static char *folder;

static void choose_folder(void)
{
    const char *chosen = settings()->cache_folder;
    if (settings()->cache && !settings()->dump_folder)
        folder = chosen ? path_make_absolute(chosen) : user_cache_folder("weft");
}

const char *cache_folder(void)
{
    static struct once once;
    run_once(&once, choose_folder);
    return folder;
}

static char *entry_path(struct digest key)
{
    if (!cache_folder())
        return NULL;
    return text_format("%s/%016" PRIx64 "%016" PRIx64 SUFFIX, folder, key.high, key.low);
}

char *cache_trusted_path(struct digest key)
{
    return cache_folder() && folder_is_private(folder) ? entry_path(key) : NULL;
}

bool cache_unwrap(struct digest key, struct bytes file, struct bytes *contents)
{
    if (file.size < sizeof(struct trailer))
        return false;
    *contents = (struct bytes){file.data, file.size - sizeof(struct trailer)};
    struct trailer expected = {key, digest_of(*contents)};
    return !memcmp(&expected, file.data + contents->size, sizeof expected);
}

bool cache_read(struct digest key, struct buffer *contents)
{
    char *path = entry_path(key);
    if (!path)
        return false;
    struct bytes stored;
    bool exists = file_read(path, true, contents); /* an entry holds code */
    bool is_sound = exists && cache_unwrap(key, buffer_bytes(contents), &stored);
    log_message(LOG_CACHE, "%s: %s", is_sound ? "found" : exists ? "damaged" : "missing", path);
    if (is_sound)
        contents->size = stored.size;
    else
        buffer_finish(contents);
    free(path);
    return is_sound;
}

bool cache_write(struct digest key, struct bytes contents)
{
    char *path = entry_path(key);
    if (!path)
        return false;
    struct trailer trailer = {key, digest_of(contents)};
    bool written = file_replace(path, contents, (struct bytes){(char *)&trailer, sizeof trailer});
    if (!written)
        log_message(LOG_CACHE, "cannot write %s: %s", path, strerror(errno));
    free(path);

    /* Keys are random, so they decide when to measure, with no count to share among processes. */
    uint64_t limit = settings()->cache_bytes;
    if (written && key.low % (limit / TRIMS_PER_LIMIT + 1) < contents.size + BLOCK_BYTES)
        cache_trim(limit - limit / TRIMS_PER_LIMIT);
    return written;
}

bool cache_is_writable(void)
{
    char *path = entry_path((struct digest){0});
    bool written = path && file_replace(path, (struct bytes){"", 1}, (struct bytes){0});
    if (written)
        file_remove(path);
    free(path);
    return written;
}

void cache_keep_source(const char *path, struct bytes text)
{
    if (file_status(path).kind == FILE_MISSING)
        file_replace(path, text, (struct bytes){0});
}

struct listed_entry {
    uint64_t used, bytes;
    char *path;
};

static int compare_use(const void *left, const void *right)
{
    const struct listed_entry *one = left, *other = right;
    return (one->used > other->used) - (one->used < other->used);
}

/* The folder may hold the user's other files. Drafts that were left behind count as entries. */
static void list_entry(const char *name, void *list)
{
    bool is_entry = strlen(name) < MOST_NAME_BYTES &&
                    strspn(name, "0123456789abcdef") == KEY_DIGITS &&
                    !strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX));
    char *path = is_entry ? text_format("%s/%s", folder, name) : NULL;
    struct listed_entry *entry = path ? (void *)buffer_extend(list, sizeof *entry) : NULL;
    if (!entry) {
        free(path);
        return;
    }
    struct file_status status = file_status(path);
    *entry =
        (struct listed_entry){status.used, (status.bytes / BLOCK_BYTES + 1) * BLOCK_BYTES, path};
}

uint64_t cache_trim(uint64_t most_bytes)
{
    struct buffer list = {0};
    if (cache_folder())
        folder_list(folder, list_entry, &list);
    struct listed_entry *entries = (struct listed_entry *)list.data;
    size_t count = list.size / sizeof *entries;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += entries[i].bytes;
    if (count)
        qsort(entries, count, sizeof *entries, compare_use);
    for (size_t i = 0; i < count; i++) {
        if (total > most_bytes && file_remove(entries[i].path))
            total -= entries[i].bytes;
        free(entries[i].path);
    }
    buffer_finish(&list);
    return total;
}
