/* The compiled versions of a kernel function. Its first few local sizes, image formats and samplers
 * are compiled in as constants; later launches share a general version. */
#pragma once

#include "driver/code/tuning.h"

struct argument;

/* What a launch could have compiled in. */
struct variant_key {
    uint32_t local_size[3];    /* all 0 if the groups differ in size, or the driver picks them */
    uint32_t flags;            /* enum weft_variant_flag: those that depend on the launch */
    uint64_t unset_arguments;  /* see weft_variant */
    uint32_t quick_rounds;     /* likewise; 0 if the launch must have full code */
    const uint32_t *constants; /* one for each image and sampler, or NULL for any */
    const struct argument *arguments; /* for their offers */
};

struct variant {
    struct attachment attachment;
    struct variant *next;
    struct variant_key key; /* which has its own constants, and no arguments */
    struct tuning tuning;
    /* For quick code. The launch that sets the flag writes the pointer. */
    atomic_bool is_retired;
    struct variant *successor;                /* only the request for the full code */
    struct weft_variant_argument arguments[]; /* then the constants */
};

/* Finds full code that serves the launch, without a lock; or NULL. It lives as long as the
 * function's binary. */
struct variant *variant_find(const struct function *function, const struct variant_key *key);

/* The same, but gets missing code on this thread. A failure is reported to `context`, unless
 * `source` is the cache alone. */
struct variant *variant_for(cl_context context, struct function *function, struct variant_key key,
                            enum machine_code_source source);
