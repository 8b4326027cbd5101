/* An entry is its contents, its key and a digest of the contents. It is written under another name
 * and renamed, so a reader sees all of it or none. */
#include "driver/compiler/cache.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/transfer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#define SUFFIX ".weft"
#define DRAFT_SUFFIX "-XXXXXX"

enum {
    KEY_DIGITS = 32,
    BLOCK_BYTES = 4096,
    /* The folder is measured about this many times while its limit's worth is written. */
    TRIMS_PER_LIMIT = 16,
};

struct trailer {
    struct digest key;
    struct digest checksum;
};

static char *folder;

static char *join(const char *parent, const char *name)
{
    char *path = NULL;
    return parent && asprintf(&path, "%s/%s", parent, name) >= 0 ? path : NULL;
}

static const char *absolute_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value == '/' ? value : NULL;
}

static void choose_folder(void)
{
    const char *chosen = settings()->cache_folder;
    if (!settings()->cache || settings()->dump_folder)
        return;
    if (chosen && *chosen == '/') {
        folder = strdup(chosen);
    } else if (chosen) {
        char *working_folder = getcwd(NULL, 0);
        folder = join(working_folder, chosen);
        free(working_folder);
    } else if (absolute_variable("XDG_CACHE_HOME")) {
        folder = join(absolute_variable("XDG_CACHE_HOME"), "weft");
    } else {
        folder = join(absolute_variable("HOME"), ".cache/weft");
    }
}

const char *cache_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_folder);
    return folder;
}

static char *entry_path(struct digest key)
{
    char name[64];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 SUFFIX, key.high, key.low);
    return join(cache_folder(), name);
}

/* There, a file that another machine replaces or removes is gone even while it is mapped, and the
 * next page fault in it is a SIGBUS. */
static bool is_on_nfs(void)
{
    struct statfs system;
    return !statfs(folder, &system) && system.f_type == NFS_SUPER_MAGIC;
}

char *cache_trusted_path(struct digest key)
{
    struct stat status;
    bool is_private = cache_folder() && !stat(folder, &status) && status.st_uid == geteuid() &&
                      !(status.st_mode & (S_IWGRP | S_IWOTH));
    return is_private && !is_on_nfs() ? entry_path(key) : NULL;
}

bool cache_unwrap(struct digest key, struct bytes file, struct bytes *contents)
{
    if (file.size < sizeof(struct trailer))
        return false;
    *contents = (struct bytes){file.data, file.size - sizeof(struct trailer)};
    struct trailer expected = {key, digest_of(*contents)};
    return !memcmp(&expected, file.data + contents->size, sizeof expected);
}

/* An entry holds code, so only the user's own count. */
static bool read_own_file(const char *path, struct buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    bool complete =
        !fstat(file, &status) && status.st_uid == geteuid() && transfer_read_file(file, contents);
    close(file);
    return complete;
}

bool cache_read(struct digest key, struct buffer *contents)
{
    char *path = entry_path(key);
    if (!path)
        return false;
    struct bytes stored;
    bool exists = read_own_file(path, contents);
    bool is_sound = exists && cache_unwrap(key, buffer_bytes(contents), &stored);
    log_message(LOG_CACHE, "%s: %s", is_sound ? "found" : exists ? "damaged" : "missing", path);
    if (is_sound)
        contents->size = stored.size;
    else
        buffer_finish(contents);
    free(path);
    return is_sound;
}

static int create_with_folders(char *template)
{
    int file = mkostemp(template, O_CLOEXEC);
    if (file >= 0 || errno != ENOENT)
        return file;
    for (char *slash = template; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(template, S_IRWXU);
        *slash = '/';
    }
    memset(template + strlen(template) - 6, 'X', 6);
    return mkostemp(template, O_CLOEXEC);
}

/* Leaves the cause of a failure in errno. */
static bool write_whole(const char *path, struct bytes contents, struct bytes trailer)
{
    char *draft = NULL;
    if (asprintf(&draft, "%s" DRAFT_SUFFIX, path) < 0)
        return false;
    int file = create_with_folders(draft);
    bool written =
        file >= 0 && transfer_write_file(file, contents) && transfer_write_file(file, trailer);
    written = file >= 0 && !close(file) && written && !rename(draft, path);
    int cause = errno;
    if (file >= 0 && !written)
        unlink(draft);
    free(draft);
    errno = cause;
    return written;
}

bool cache_write(struct digest key, struct bytes contents)
{
    char *path = entry_path(key);
    if (!path)
        return false;
    struct trailer trailer = {key, digest_of(contents)};
    bool written = write_whole(path, contents, (struct bytes){(char *)&trailer, sizeof trailer});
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
    bool written = path && write_whole(path, (struct bytes){"", 1}, (struct bytes){0});
    if (written)
        unlink(path);
    free(path);
    return written;
}

void cache_keep_source(const char *path, struct bytes text)
{
    if (access(path, R_OK) != 0)
        write_whole(path, text, (struct bytes){0});
}

struct listed_entry {
    struct timespec used;
    uint64_t bytes;
    char name[KEY_DIGITS + sizeof SUFFIX DRAFT_SUFFIX];
};

static int compare_times(struct timespec left, struct timespec right)
{
    if (left.tv_sec != right.tv_sec)
        return left.tv_sec < right.tv_sec ? -1 : 1;
    return (left.tv_nsec > right.tv_nsec) - (left.tv_nsec < right.tv_nsec);
}

static int compare_use(const void *left, const void *right)
{
    return compare_times(((const struct listed_entry *)left)->used,
                         ((const struct listed_entry *)right)->used);
}

/* The folder may hold the user's other files. Drafts that were left behind count as entries. */
static bool describe_entry(int parent, const char *name, struct listed_entry *entry)
{
    struct stat status;
    if (strlen(name) >= sizeof entry->name || strspn(name, "0123456789abcdef") != KEY_DIGITS ||
        strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) != 0 ||
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW))
        return false;
    memcpy(entry->name, name, strlen(name) + 1);
    entry->used =
        compare_times(status.st_atim, status.st_mtim) > 0 ? status.st_atim : status.st_mtim;
    entry->bytes = ((uint64_t)status.st_size / BLOCK_BYTES + 1) * BLOCK_BYTES;
    return true;
}

static bool remove_entry(int parent, const char *name)
{
    if (!unlinkat(parent, name, 0) || errno == ENOENT)
        return true;
    int sources = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = sources < 0 ? NULL : fdopendir(sources);
    if (!listing) {
        if (sources >= 0)
            close(sources);
        return false;
    }
    for (const struct dirent *file; (file = readdir(listing));)
        unlinkat(sources, file->d_name, 0);
    closedir(listing);
    return !unlinkat(parent, name, AT_REMOVEDIR);
}

uint64_t cache_trim(uint64_t most_bytes)
{
    int parent = cache_folder() ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (parent < 0)
        return 0;
    DIR *listing = fdopendir(parent);
    if (!listing) {
        close(parent);
        return 0;
    }
    struct buffer list = {0};
    uint64_t total = 0;
    for (const struct dirent *file; (file = readdir(listing));) {
        struct listed_entry entry = {0};
        if (describe_entry(parent, file->d_name, &entry))
            buffer_append(&list, &entry, sizeof entry);
        total += entry.bytes;
    }
    struct listed_entry *entries = (struct listed_entry *)list.data;
    size_t count = list.size / sizeof *entries;
    if (count)
        qsort(entries, count, sizeof *entries, compare_use);
    for (size_t i = 0; i < count && total > most_bytes; i++)
        if (remove_entry(parent, entries[i].name))
            total -= entries[i].bytes;
    buffer_finish(&list);
    closedir(listing);
    return total;
}
