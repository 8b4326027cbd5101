/* Comes before every C file on Windows, and adds what mingw's C library lacks. */
#pragma once

#include <stddef.h>

/* GCC would check formats by Microsoft's rules, though the printf in use is mingw's. */
#ifndef __clang__
#define format(kind, text, arguments) format(gnu_##kind, text, arguments)
#endif

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *strcasestr(const char *text, const char *wanted);
char *strsep(char **rest, const char *separators);
char *strndup(const char *text, size_t most);
char *stpcpy(char *target, const char *source);
