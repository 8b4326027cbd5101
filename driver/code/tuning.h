/* Improves on the compiler's guesses by timing. Each version of a variant names the choices that
 * are worth trying next. Once the kernel has run for long enough, such a candidate is compiled in
 * the background and has a trial against the best version so far. The cache keeps the winner for
 * the next process. All versions give the same bits. */
#pragma once

#include "driver/code/machine_code.h"
#include "driver/code/trial.h"
#include "driver/compiler/compilation.h"

enum { MOST_VERSIONS = 8 };

struct argument;

struct version {
    struct machine_code machine_code; /* with no object unless it is loaded */
    uint32_t choices;                 /* enum weft_choice */
};

struct tuning {
    /* What the variant was made from; set once. */
    struct function *function;
    struct weft_variant variant;
    struct weft_variant_argument *arguments;

    /* Written by the enqueuing thread that holds `is_deciding`. Any may read the two pointers. */
    atomic_flag is_deciding;
    _Atomic(struct version *) best, candidate;
    struct version versions[MOST_VERSIONS];
    unsigned version_count, retrials;
    uint64_t due; /* the value of `nanoseconds` at which the next trial may start */
    bool has_told_of_guards;
    /* While this is COMPILING the background thread owns the last version and `compilation`. */
    _Atomic enum { IDLE, COMPILING, COMPILED } background;
    struct compilation compilation;

    /* Enqueuing threads count launches, and threads that sample one write the rest, in relaxed
     * order. */
    atomic_uint launches, unsampled; /* the latter: those between two that are sampled */
    _Atomic uint64_t nanoseconds;    /* an estimate of the time that threads have run the variant */
    _Atomic uint64_t items, bailed_out_items, failed_guard_items; /* in the samples of the best */
    struct trial trial;
};

/* One launch's view of that. */
struct tuned_launch {
    struct tuning *tuning;                 /* NULL unless the launch is sampled */
    struct machine_code *best, *candidate; /* the latter may be NULL */
    uint32_t number, weight; /* the launches so far, and those that this one stands for */
    const void *arguments;
    const struct weft_range *range;
};

/* For a launch that has found no full code: see weft_variant. */
uint32_t tuning_quick_rounds(const struct function *function, const struct weft_range *range);

/* Makes the first version, and loads the one that won in an earlier process. The fields of the
 * first paragraph are set and the others zero. A failure of the compiler is reported to `context`.
 */
bool tuning_init(struct tuning *tuning, cl_context context, enum machine_code_source source);
/* In place of that: only compiles the first version into the cache, in the background. */
void tuning_compile_ahead(struct tuning *tuning);
void tuning_finish(struct tuning *tuning);
/* The choice that the next candidate adds to the best version's, or 0. */
uint32_t tuning_next_choice(const struct tuning *tuning);
/* Whether a version may run with these arguments. */
bool tuning_suits(const struct tuning *tuning, const struct version *version,
                  const struct argument *arguments);
/* It may load code: see loader.h. The caller fills in the arguments and the range.
 */
struct tuned_launch tuning_choose(struct tuning *tuning, const struct argument *arguments);
int32_t tuning_run(const struct tuned_launch *launch, uint64_t first, uint64_t end,
                   struct weft_context *context);
