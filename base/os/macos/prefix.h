/* Comes before every C file on macOS, and gives it the parts of POSIX that it spells otherwise. */
#pragma once

#define st_atim st_atimespec
#define st_mtim st_mtimespec

/* A library may not name `environ`. */
#include <crt_externs.h>
#define environ (*_NSGetEnviron())

/* The caller moves the new sockets at once to descriptors that have the flag. */
#define SOCK_CLOEXEC 0
