#include "driver/code/tuning.h"

#include "base/os/clock.h"
#include "base/os/thread.h"

/* A challenger takes two or three times as long to compile as the first code did, and slows the
 * kernel meanwhile. So the kernel must have run for this many times that first compilation. */
enum { LEAST_USE = 6 };

static void *compile_challenger(void *argument)
{
    struct tuning *tuning = argument;
    const struct function *function = tuning->function;
    struct bytes arguments = {(const char *)tuning->arguments,
                              function->parameter_count * sizeof *tuning->arguments};
    if (machine_code_compile(&tuning->compilation, function, tuning->variant, arguments))
        atomic_store(&tuning->stage, CHALLENGER_COMPILED);
    else
        compilation_finish(&tuning->compilation);
    binary_release(function->binary);
    return NULL;
}

static void ask_for_challenger(struct tuning *tuning, const struct weft_code *code)
{
    tuning->variant.width = code->challenger_width;
    binary_retain(tuning->function->binary);
    if (!thread_start("weft-tuning", compile_challenger, tuning))
        binary_release(tuning->function->binary);
}

/* It must serve every launch that the first code does, in the same groups. */
static bool can_stand_in(const struct weft_code *challenger, const struct weft_code *code)
{
    return !(challenger->bound_arguments & ~code->bound_arguments) &&
           challenger->lane_dimension == code->lane_dimension &&
           challenger->local_bytes == code->local_bytes;
}

static void load_challenger(struct tuning *tuning, const struct weft_code *code)
{
    bool is_loaded = machine_code_load(&tuning->challenger, &tuning->compilation);
    compilation_finish(&tuning->compilation);
    if (is_loaded && can_stand_in(&tuning->challenger.code, code))
        atomic_store(&tuning->stage, CHALLENGER_LOADED);
    else if (is_loaded)
        machine_code_finish(&tuning->challenger);
}

static bool take_over(struct tuning *tuning, enum challenger_stage stage)
{
    return atomic_load(&tuning->stage) == stage &&
           atomic_compare_exchange_strong(&tuning->stage, &stage, CHALLENGER_BUSY);
}

const struct weft_code *tuning_challenger(struct tuning *tuning, const struct machine_code *first)
{
    const struct weft_code *code = &first->code;
    uint64_t used = atomic_load_explicit(&tuning->nanoseconds, memory_order_relaxed);
    if (code->challenger_width && used >= LEAST_USE * first->nanoseconds &&
        take_over(tuning, CHALLENGER_UNASKED))
        ask_for_challenger(tuning, code);
    else if (take_over(tuning, CHALLENGER_COMPILED))
        load_challenger(tuning, code);
    return atomic_load(&tuning->stage) == CHALLENGER_LOADED ? &tuning->challenger.code : NULL;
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

static int32_t run_code_or_challenger(void *state, bool challenges, uint64_t first, uint64_t end)
{
    struct run *run = state;
    const struct tuned_launch *launch = run->launch;
    if (challenges)
        return launch->challenger->run(launch->arguments, launch->range, first, end, &run->context);
    if (!launch->code->has_rival)
        return run_code_or_rival(run, false, first, end);
    const struct contestants contestants = {launch->tuning->function->name, "the rival",
                                            run_code_or_rival, run};
    return contest_run(&launch->tuning->with_rival, &contestants, first, end);
}

int32_t tuning_run(const struct tuned_launch *launch, uint64_t first, uint64_t end,
                   struct weft_context context)
{
    struct tuning *tuning = launch->tuning;
    struct run run = {launch, context};
    if (launch->challenger) {
        const struct contestants contestants = {tuning->function->name, "the second width",
                                                run_code_or_challenger, &run};
        return contest_run(&tuning->with_challenger, &contestants, first, end);
    }
    uint64_t start = clock_nanoseconds();
    int32_t status = run_code_or_challenger(&run, false, first, end);
    if (launch->code->challenger_width && atomic_load(&tuning->stage) == CHALLENGER_UNASKED)
        atomic_fetch_add_explicit(&tuning->nanoseconds, clock_nanoseconds() - start,
                                  memory_order_relaxed);
    return status;
}

void tuning_finish(struct tuning *tuning)
{
    if (atomic_load(&tuning->stage) == CHALLENGER_COMPILED)
        compilation_finish(&tuning->compilation);
    if (atomic_load(&tuning->stage) == CHALLENGER_LOADED)
        machine_code_finish(&tuning->challenger);
}
