/* Digests of memory and of files. */
#include "base/digest.h"

#include "base/transfer.h"

#include <string.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of(struct bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data ? bytes.data : "", bytes.size);
    return (struct digest){hash.low64, hash.high64};
}

struct digest digest_of_path(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return (struct digest){0};
    struct digest digest = {.low = status.st_mode & S_IFMT};
    struct buffer contents = {0};
    if (S_ISREG(status.st_mode) && transfer_read_path(path, &contents))
        digest = digest_of(buffer_bytes(&contents));
    buffer_finish(&contents);
    return digest;
}

bool digest_matches(struct digest digest, struct bytes stored)
{
    return stored.size == sizeof digest && !memcmp(&digest, stored.data, sizeof digest);
}
