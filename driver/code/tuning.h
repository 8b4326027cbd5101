/* Improves on the compiler's guesses by timing. A variant may come with a rival, which is scalar
 * code where it is vector code or the reverse. And once it has run for long enough, a candidate of
 * another width is compiled in the background. All give the same bits. */
#pragma once

#include "driver/code/machine_code.h"
#include "driver/code/trial.h"
#include "driver/compiler/compilation.h"

/* The thread that made the stage BUSY owns the candidate's fields. After a failure the stage stays
 * BUSY, so that no other attempt is made. */
enum candidate_stage { CANDIDATE_UNASKED, CANDIDATE_BUSY, CANDIDATE_COMPILED, CANDIDATE_LOADED };

struct tuning {
    /* What the variant was made from; set once. */
    struct function *function;
    struct weft_variant variant;
    struct weft_variant_argument *arguments;

    struct trial with_rival, with_candidate;
    _Atomic uint64_t nanoseconds; /* that threads have run it; they add to it, in relaxed order */
    _Atomic enum candidate_stage stage;
    struct compilation compilation; /* while the candidate is compiled but not loaded */
    struct machine_code candidate;
};

/* One launch's view of that. */
struct tuned_launch {
    struct tuning *tuning;
    const struct weft_code *code, *candidate; /* the latter may be NULL */
    const void *arguments;
    const struct weft_range *range;
};

/* Returns the candidate, or NULL while there is none. For an enqueuing thread, since it may load
 * code. */
const struct weft_code *tuning_candidate(struct tuning *tuning, const struct machine_code *first);
int32_t tuning_run(const struct tuned_launch *launch, uint64_t first, uint64_t end,
                   struct weft_context context);
void tuning_finish(struct tuning *tuning);
