/* The WEFT_* environment variables, read once. The table in settings.c names, parses and documents
 * each of them: a new setting is a field here and a row there. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    MOST_THREADS = 1024,
    MOST_DEVICES = 64,
    MOST_GROUP_ITEMS = 8192,    /* in all, and in each dimension */
    MOST_LOCAL_BYTES = 2 << 20, /* a thread gets its pages as kernels touch them */
};

/* The bits are those of cl_device_type. */
enum device_type { DEVICE_CPU = 1 << 1, DEVICE_GPU = 1 << 2, DEVICE_ACCELERATOR = 1 << 3 };

enum check_level { CHECK_NOTHING, CHECK_CHEAP, CHECK_ALL };

enum affinity_mode { AFFINITY_AUTOMATIC, AFFINITY_OFF, AFFINITY_ON, AFFINITY_LIST };

struct affinity_setting {
    enum affinity_mode mode;
    unsigned cpu_count;          /* with AFFINITY_LIST */
    uint16_t cpus[MOST_THREADS]; /* the system's numbers, each once, in the order given */
};

/* A text is NULL, and a number 0, where the variable is unset and has no stated default. */
struct settings {
    unsigned log; /* a mask of enum log_topic */
    const char *trace;
    unsigned threads;
    struct affinity_setting affinity;
    unsigned devices;
    unsigned device_types; /* a mask of enum device_type */
    unsigned most_group_items;
    uint64_t local_bytes, memory_bytes;
    unsigned width;
    const char *cpu, *passes;
    const char *build_flags;
    bool cache;
    bool tuning;
    enum check_level check;
    const char *check_journal;
    const char *cache_folder;
    uint64_t cache_bytes;
    unsigned compile_seconds;
    uint64_t compile_bytes;
    const char *spirv_translator;
    const char *dump_folder;
};

/* This process's settings. The first call warns on stderr of each bad value. */
const struct settings *settings(void);

/* Fills `result` from `lookup`, which works like getenv, and writes a line to `warnings` for each
 * bad value. Texts in the result point into what `lookup` returned. */
void settings_read(struct settings *result, const char *(*lookup)(const char *name),
                   FILE *warnings);

/* Writes the rows of the table in docs/reference/settings.md. */
void settings_document(FILE *output);

/* Writes a line for each setting, with the text that the environment gives it. */
void settings_show(FILE *output);
