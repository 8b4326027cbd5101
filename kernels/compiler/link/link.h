/* A compiler makes kernels for one system. It is linked with that system's file in this folder,
 * which defines link_prepare and the back end's target_system. */
#pragma once

#include "base/os/file.h"
#include "kernels/compiler/job.h"

/* LLD's command line, and the files that it names. */
struct link {
    const char *words[32];
    struct scratch_file files[3];
    size_t word_count, file_count;
};

/* Fills in a command that writes a shared object to the standard output, or says why not. */
bool link_prepare(struct link *link, struct bytes object, FILE *log);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

void link_add_words(struct link *link, const char *const *words);
void link_add_file(struct link *link, struct bytes contents);

/* Whether a list has the symbol, with or without the suffix. */
bool is_listed(const char *symbol, const char *const *list, size_t count, const char *suffix);
bool is_math_import(const char *symbol);
