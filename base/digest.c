/* Digests of memory and of files. */
#include "base/digest.h"

#include "base/os/file.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of(struct bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data ? bytes.data : "", bytes.size);
    return (struct digest){hash.low64, hash.high64};
}

struct digest digest_of_path(const char *path)
{
    enum file_kind kind = file_status(path).kind;
    struct digest digest = {.low = kind};
    struct buffer contents = {0};
    if (kind == FILE_REGULAR && file_read(path, false, &contents))
        digest = digest_of(buffer_bytes(&contents));
    buffer_finish(&contents);
    return digest;
}

bool digest_matches(struct digest digest, struct bytes stored)
{
    return stored.size == sizeof digest && !memcmp(&digest, stored.data, sizeof digest);
}
