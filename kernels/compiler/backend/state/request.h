/* What the back end is asked to do. No pass changes it. */
#pragma once

#include "weft/variant.h"

#include <stdbool.h>
#include <stddef.h>

enum { MOST_PASSES = 128 };

/* How to run the table of passes in pipeline.c. All zero runs it whole. */
struct pass_options {
    bool skips[MOST_PASSES]; /* by their place in the table */
    unsigned first, end;     /* an `end` of 0 is the table's */
    bool verifies;           /* the IR after each pass, and the contract of each stage */
    bool times, traces;      /* the report gives each pass's time; names those that made a change */
    bool is_quick;           /* quick code is made wherever it gives the same bits */
    unsigned choices;        /* enum weft_choice, besides the variant's */
};

struct backend_request {
    /* NULL asks for the code that initializes the program-scope variables, run as a single group.
     * It must stay loaded while they live, since they may point to its constants. */
    const char *kernel;
    const char *cpu; /* LLVM's name for it, or NULL for the host */
    struct weft_variant variant;
    const struct weft_variant_argument *arguments; /* one for each parameter */
    unsigned argument_count;
    struct pass_options passes;
    const char *dump_folder; /* gets the IR after each pass, and the assembly; may be NULL */
    /* Under -g, gets each source file's name and text. It returns the lasting path at which
     * debuggers will find the file, or NULL to leave it where it is. May be NULL. */
    const char *(*place_source)(void *observer, const char *name, const char *text, size_t size);
    void *observer;
    bool *is_quick; /* gets whether the code is; may be NULL */
};
