/* Comes before every test on Windows. With include/, it has as much of POSIX as the tests use and
 * mingw lacks. */
#pragma once

#include <stdint.h>

int setenv(const char *name, const char *value, int replaces);
int unsetenv(const char *name);
char *mkdtemp(char *pattern);
intptr_t pread(int file, void *bytes, size_t size, int64_t offset);
int getpagesize(void);

#define alarm(seconds) (void)(seconds) /* ctest has a limit too */
