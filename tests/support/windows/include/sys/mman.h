/* Anonymous mappings. */
#pragma once

#include <stddef.h>

enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2 };
enum { MAP_PRIVATE, MAP_ANONYMOUS, MAP_NORESERVE };

#define MAP_FAILED NULL

void *mmap(void *start, size_t size, int protection, int flags, int file, long offset);
int mprotect(void *start, size_t size, int protection);
int munmap(void *start, size_t size);
