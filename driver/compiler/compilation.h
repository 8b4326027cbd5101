/* The answer to a compiler request: from the cache if it is there, or else from the compiler. */
#pragma once

#include "base/digest.h"
#include "base/message.h"

struct compilation {
    struct bytes result; /* at NULL on failure */
    struct bytes reply;  /* the other fields of enum weft_reply_tag */
    struct digest key;
    bool is_cached; /* whether the cache's file for `key` starts with the result */
    struct buffer storage;
};

/* `subject` tells the request apart from all others. It may be the request itself. */
struct digest compilation_key(struct bytes subject);

/* A request that allows quick code has the key of one that does not, since the answer may be full
 * code. If it is quick code, it is stored under this key instead. */
struct digest compilation_quick_key(struct digest key, uint64_t rounds);

/* Fills `compilation`, which the caller finishes, and says whether it has a result. */
bool compilation_run(struct compilation *compilation, struct digest key,
                     const struct buffer *request);

/* compilation_run from the cache alone, for a caller whose request is costly to write. */
bool compilation_recall(struct compilation *compilation, struct digest key);

const char *compilation_log(const struct compilation *compilation);
void compilation_finish(struct compilation *compilation);

/* Finds the result and the reply in what the cache holds. */
bool compilation_unpack(struct compilation *compilation, struct bytes entry);
