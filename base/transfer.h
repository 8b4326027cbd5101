/* Moves whole runs of bytes to and from files and sockets. Failures leave their cause in errno. */
#pragma once

#include "base/buffer.h"

/* These append a regular file's contents, from its start, to `contents`. */
bool transfer_read_file(int file, struct buffer *contents);
bool transfer_read_path(const char *path, struct buffer *contents);

/* For a regular file. It raises no signal. */
bool transfer_write_file(int file, struct bytes contents);

/* A file that lives in memory and is closed on exec; or -1. */
int transfer_to_memory_file(const char *name, struct bytes contents);

/* A message is its 32-bit size and its bytes. A closed peer is EPIPE, and raises no signal. */
bool transfer_send(int socket, struct bytes message);
bool transfer_receive(int socket, struct buffer *message);
