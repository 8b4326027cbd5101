/* The process's surroundings, and what the system tells of the machine and hwloc does not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

extern const struct system_names {
    const char *driver, *loader; /* as shared_object_find takes them */
    const char *compiler;        /* the file beside the driver */
} system_names;

/* The arguments that main was given, but in UTF-8 on Windows. */
char **system_arguments(char **given);

/* As atexit, while the other threads still run. The function may be called more than once. */
void system_at_exit(void (*function)(void));

/* NULL if the variable is unset, or if the process runs with more rights than its user has. */
const char *environment_get(const char *name);
void environment_set(const char *name, const char *value); /* not for a library */

int system_process_id(void);

const char *system_library_version(void); /* of the C library that the process runs on */

/* Only where kernels are ELF files: the path of libm, which a host need not have loaded. */
const char *system_math_library(void);

/* Between these two, the calling thread formats numbers as C does. The first gives NULL on failure.
 */
void *locale_enter_plain(void);
void locale_leave(void *previous);

/* A number is 0 where the system does not tell it. */
struct system_limits {
    uint64_t memory_bytes; /* within the process's limit */
    unsigned cpu_quota;    /* in whole CPUs, rounded up */
    unsigned megahertz;
    char name[64], vendor[32]; /* of the CPU; empty where hwloc finds them */
};

/* `root` is the folder that holds Linux's proc/ and sys/: "" for this machine. */
struct system_limits system_limits(const char *root);

/* Microcode against Gather Data Sampling slows gathers severalfold. True if known to be off. */
bool system_has_fast_gathers(void);

/* On AArch64 only the system knows the CPU's features. The first two words are numbered like
 * Linux's HWCAP bits, and the third is the bytes in a register of SVE, or 0. */
void system_cpu_capabilities(uint64_t words[3]);
