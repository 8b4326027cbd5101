#include "driver/code/tuning.h"

#include "base/os/clock.h"
#include "base/os/thread.h"

/* A candidate takes two or three times as long to compile as the first code did, and slows the
 * kernel meanwhile. So the kernel must have run for this many times that first compilation. */
enum { LEAST_USE = 6 };

static void *compile_candidate(void *argument)
{
    struct tuning *tuning = argument;
    const struct function *function = tuning->function;
    struct bytes arguments = {(const char *)tuning->arguments,
                              function->parameter_count * sizeof *tuning->arguments};
    if (machine_code_compile(&tuning->compilation, function, tuning->variant, arguments))
        atomic_store(&tuning->stage, CANDIDATE_COMPILED);
    else
        compilation_finish(&tuning->compilation);
    binary_release(function->binary);
    return NULL;
}

static void ask_for_candidate(struct tuning *tuning, const struct weft_code *code)
{
    tuning->variant.width = code->challenger_width;
    binary_retain(tuning->function->binary);
    if (!thread_start("weft-tuning", compile_candidate, tuning))
        binary_release(tuning->function->binary);
}

/* It must serve every launch that the first code does, in the same groups. */
static bool can_stand_in(const struct weft_code *candidate, const struct weft_code *code)
{
    return !(candidate->bound_arguments & ~code->bound_arguments) &&
           candidate->lane_dimension == code->lane_dimension &&
           candidate->local_bytes == code->local_bytes;
}

static void load_candidate(struct tuning *tuning, const struct weft_code *code)
{
    bool is_loaded = machine_code_load(&tuning->candidate, &tuning->compilation);
    compilation_finish(&tuning->compilation);
    if (is_loaded && can_stand_in(&tuning->candidate.code, code))
        atomic_store(&tuning->stage, CANDIDATE_LOADED);
    else if (is_loaded)
        machine_code_finish(&tuning->candidate);
}

static bool take_over(struct tuning *tuning, enum candidate_stage stage)
{
    return atomic_load(&tuning->stage) == stage &&
           atomic_compare_exchange_strong(&tuning->stage, &stage, CANDIDATE_BUSY);
}

const struct weft_code *tuning_candidate(struct tuning *tuning, const struct machine_code *first)
{
    const struct weft_code *code = &first->code;
    uint64_t used = atomic_load_explicit(&tuning->nanoseconds, memory_order_relaxed);
    if (code->challenger_width && used >= LEAST_USE * first->nanoseconds &&
        take_over(tuning, CANDIDATE_UNASKED))
        ask_for_candidate(tuning, code);
    else if (take_over(tuning, CANDIDATE_COMPILED))
        load_candidate(tuning, code);
    return atomic_load(&tuning->stage) == CANDIDATE_LOADED ? &tuning->candidate.code : NULL;
}

struct run {
    const struct tuned_launch *launch;
    struct weft_context context;
};

static int32_t run_code_or_rival(void *state, bool rival, uint64_t first, uint64_t end)
{
    struct run *run = state;
    run->context.runs_rival = rival;
    return run->launch->code->run(run->launch->arguments, run->launch->range, first, end,
                                  &run->context);
}

static int32_t run_code_or_candidate(void *state, bool is_candidate, uint64_t first, uint64_t end)
{
    struct run *run = state;
    const struct tuned_launch *launch = run->launch;
    if (is_candidate)
        return launch->candidate->run(launch->arguments, launch->range, first, end, &run->context);
    if (!launch->code->has_rival)
        return run_code_or_rival(run, false, first, end);
    const struct trial_sides trial_sides = {launch->tuning->function->name, "the rival",
                                            run_code_or_rival, run};
    return trial_run(&launch->tuning->with_rival, &trial_sides, first, end);
}

int32_t tuning_run(const struct tuned_launch *launch, uint64_t first, uint64_t end,
                   struct weft_context context)
{
    struct tuning *tuning = launch->tuning;
    struct run run = {launch, context};
    if (launch->candidate) {
        const struct trial_sides trial_sides = {tuning->function->name, "the second width",
                                                run_code_or_candidate, &run};
        return trial_run(&tuning->with_candidate, &trial_sides, first, end);
    }
    uint64_t start = clock_nanoseconds();
    int32_t status = run_code_or_candidate(&run, false, first, end);
    if (launch->code->challenger_width && atomic_load(&tuning->stage) == CANDIDATE_UNASKED)
        atomic_fetch_add_explicit(&tuning->nanoseconds, clock_nanoseconds() - start,
                                  memory_order_relaxed);
    return status;
}

void tuning_finish(struct tuning *tuning)
{
    if (atomic_load(&tuning->stage) == CANDIDATE_COMPILED)
        compilation_finish(&tuning->compilation);
    if (atomic_load(&tuning->stage) == CANDIDATE_LOADED)
        machine_code_finish(&tuning->candidate);
}
