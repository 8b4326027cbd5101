/* 128-bit digests (XXH3), for cache keys and checksums. They guard against accidents only. */
#pragma once

#include "base/buffer.h"

struct digest {
    uint64_t low, high;
};

struct digest digest_of(struct bytes bytes);

/* Of a file's contents. A missing file, a folder and a device each have a digest of their own. */
struct digest digest_of_path(const char *path);

/* Whether `stored`, which need not be aligned, holds exactly `digest`. */
bool digest_matches(struct digest digest, struct bytes stored);
