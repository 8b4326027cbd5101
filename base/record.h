/* Records: the encoding of compiler messages, program binaries and cache entries.
 *
 * A record is a run of fields. A field is a 32-bit tag, a 32-bit size, that many bytes, and one to
 * eight zero bytes that end it on a multiple of eight. Numbers are little-endian. So a value can be
 * used in place, as a C string or as another record, and a reader skips the tags that it does not
 * know. Readers stop at the first malformed field and never look outside their bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A view of memory that something else owns. */
struct bytes {
    const char *data;
    size_t size;
};

/* A growing buffer, empty when zeroed. After an allocation fails, writes do nothing. */
struct record {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
};

/* Adds `size` bytes that are not a field, and returns them for the caller to fill; or NULL. */
char *record_extend(struct record *record, size_t size);
void record_append(struct record *record, const void *data, size_t size);

void record_put(struct record *record, uint32_t tag, const void *data, size_t size);
void record_put_text(struct record *record, uint32_t tag, const char *text);
void record_put_number(struct record *record, uint32_t tag, uint64_t number);

/* What is written between these two calls becomes the value of one field. */
size_t record_open(struct record *record, uint32_t tag);
void record_close(struct record *record, size_t opened);

/* Frees the buffer and leaves the record empty. */
void record_finish(struct record *record);

static inline struct bytes record_bytes(const struct record *record)
{
    return (struct bytes){record->data, record->size};
}

/* Finds the next field with `tag`, and moves `rest` past it. */
bool record_next(struct bytes *rest, uint32_t tag, struct bytes *value);
size_t record_count(struct bytes record, uint32_t tag);

/* The first field with `tag`. A missing one reads as no bytes at NULL, as "" or as 0. */
struct bytes record_get(struct bytes record, uint32_t tag);
const char *record_text(struct bytes record, uint32_t tag);
uint64_t record_number(struct bytes record, uint32_t tag);
