/* Messages: the encoding of the compiler's requests and replies, program binaries and cache
 * entries.
 *
 * A message is a run of fields. A field is a 32-bit tag, a 32-bit size, that many bytes, and one to
 * eight zero bytes that end it on a multiple of eight. Numbers are little-endian. So a value can be
 * used in place, as a C string or as another message, and a reader skips the tags that it does not
 * know. Readers stop at the first malformed field and never look outside their bytes. */
#pragma once

#include "base/buffer.h"

void message_put(struct buffer *message, uint32_t tag, const void *data, size_t size);
void message_put_text(struct buffer *message, uint32_t tag, const char *text);
void message_put_number(struct buffer *message, uint32_t tag, uint64_t number);

/* What is written between these two calls becomes the value of one field. */
size_t message_open(struct buffer *message, uint32_t tag);
void message_close(struct buffer *message, size_t opened);

/* Finds the next field with `tag`, and moves `rest` past it. */
bool message_next(struct bytes *rest, uint32_t tag, struct bytes *value);
size_t message_count(struct bytes message, uint32_t tag);

/* The first field with `tag`. A missing one reads as no bytes at NULL, as "" or as 0. */
struct bytes message_get(struct bytes message, uint32_t tag);
const char *message_text(struct bytes message, uint32_t tag);
uint64_t message_number(struct bytes message, uint32_t tag);
