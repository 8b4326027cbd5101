#include "driver/code/tuning.h"

#include "base/log.h"
#include "base/os/clock.h"
#include "base/os/thread.h"
#include "base/settings.h"
#include "driver/compiler/cache.h"
#include "driver/compiler/compiler_client.h"
#include "driver/program/kernel.h"
#include "topology/topology.h"

#include <string.h>

enum {
    /* Compiling a candidate slows the kernel meanwhile. So the kernel must first run for this many
     * times as long as the last compilation took; for half of that, if the model is in real doubt.
     */
    USE_PER_COMPILATION = 4,
    /* Only the chunks that hold one of this many groups of a launch are timed, so that few threads
     * write the counts. */
    SAMPLES = 4,
    PIECES_PER_SAMPLE = 8,
    /* Shorter launches are sampled only now and then, since the clock would slow them. */
    LEAST_SAMPLED_NANOSECONDS = 20000,
    /* Slow paths count as frequent from one work-item in this many. */
    FREQUENT = 6,
    /* Quick code may run each instruction this often, which takes about a quarter of the time that
     * it saves. Ranges fall into a few sizes, so that they find its cache entry again. */
    MOST_QUICK_RUNS = 1 << 16,
    LEAST_QUICK_SIZE = 1 << 10,
};

#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define ADD(field, value) atomic_fetch_add_explicit(&(field), value, memory_order_relaxed)

static struct bytes arguments_of(const struct tuning *tuning)
{
    return (struct bytes){(const char *)tuning->arguments,
                          tuning->function->parameter_count * sizeof *tuning->arguments};
}

static bool compile(struct tuning *tuning, enum machine_code_source source)
{
    struct weft_variant variant = tuning->variant;
    variant.choices = tuning->versions[tuning->version_count - 1].choices;
    return machine_code_compile(&tuning->compilation, tuning->function, variant,
                                arguments_of(tuning), source);
}

/* Returns the last version, or NULL if it has no code. */
static struct version *load(struct tuning *tuning)
{
    struct version *version = &tuning->versions[tuning->version_count - 1];
    bool is_loaded = tuning->compilation.result.data &&
                     machine_code_load(&version->machine_code, &tuning->compilation);
    compilation_finish(&tuning->compilation);
    return is_loaded ? version : NULL;
}

static struct digest winner_key(const struct tuning *tuning)
{
    return digest_of(
        (struct bytes){(const char *)&tuning->versions[0].machine_code.key, sizeof(struct digest)});
}

static void log_choices(const struct tuning *tuning, const char *news, uint32_t choices)
{
    log_message(LOG_VECTORIZER, "%s: %s the %s version", tuning->function->name, news,
                choices ? weft_choice_list(choices).text : "first");
}

static void recall_winner(struct tuning *tuning)
{
    struct buffer entry = {0};
    uint32_t choices = 0;
    if (cache_read(winner_key(tuning), &entry) && entry.size == sizeof choices)
        memcpy(&choices, entry.data, sizeof choices);
    buffer_finish(&entry);
    if (!choices || choices >> WEFT_CHOICE_COUNT)
        return;
    tuning->versions[tuning->version_count++].choices = choices;
    compile(tuning, FROM_CACHE_ONLY);
    struct version *winner = load(tuning);
    tuning->version_count -= !winner;
    if (winner) {
        tuning->best = winner;
        log_choices(tuning, "an earlier process favoured", choices);
    }
}

uint32_t tuning_quick_rounds(const struct function *function, const struct weft_range *range)
{
    /* Developers want to see the full code, and the optimizer knows nothing of flushing. */
    if (!settings()->tuning || settings()->passes || settings()->dump_folder ||
        log_is_enabled(LOG_VECTORIZER) || function->binary->flags & WEFT_PROGRAM_FLUSHES_DENORMALS)
        return 0;
    uint64_t items = range->global_size[0] * range->global_size[1] * range->global_size[2];
    uint32_t rounds = MOST_QUICK_RUNS / LEAST_QUICK_SIZE;
    while (rounds && items > MOST_QUICK_RUNS / rounds)
        rounds /= 4;
    return rounds;
}

static atomic_uint background_count; /* the compilations that no launch has asked for yet */

static void *compile_in_background(void *argument)
{
    struct tuning *tuning = argument;
    struct binary *binary = tuning->function->binary;
    compile(tuning, FROM_CACHE_OR_COMPILER);
    tuning->background = COMPILED;
    background_count--;
    binary_release(binary);
    return NULL;
}

static void start_compiling(struct tuning *tuning)
{
    tuning->background = COMPILING;
    binary_retain(tuning->function->binary);
    background_count++;
    if (thread_start("weft-tuning", compile_in_background, tuning))
        return;
    background_count--;
    tuning->background = IDLE;
    binary_release(tuning->function->binary);
}

bool tuning_init(struct tuning *tuning, cl_context context, enum machine_code_source source)
{
    struct machine_code *first = &tuning->versions[0].machine_code;
    tuning->version_count = 1;
    if (source == FROM_CACHE_ONLY
            ? !compile(tuning, source) || !load(tuning)
            : machine_code_init(first, context, tuning->function->binary, tuning->function,
                                tuning->variant, arguments_of(tuning)) != CL_SUCCESS)
        return false;
    tuning->variant.quick_rounds = 0;
    if (!settings()->tuning)
        first->code.candidates = 0;
    bool is_in_doubt = first->code.candidates & (WEFT_CHOICE_VECTOR | WEFT_CHOICE_SCALAR);
    tuning->due = USE_PER_COMPILATION * first->nanoseconds >> is_in_doubt;
    tuning->best = tuning->versions;
    if (first->code.candidates)
        recall_winner(tuning);
    return true;
}

void tuning_compile_ahead(struct tuning *tuning)
{
    /* The other compilers stay free for launches that wait. */
    unsigned cpus = topology_placement()->thread_count;
    tuning->version_count = 1;
    if (background_count < cpus && background_count < MOST_COMPILERS / 2)
        start_compiling(tuning);
}

void tuning_finish(struct tuning *tuning)
{
    if (tuning->background == COMPILED)
        compilation_finish(&tuning->compilation);
    for (unsigned i = 0; i < tuning->version_count; i++)
        if (tuning->versions[i].machine_code.object)
            machine_code_finish(&tuning->versions[i].machine_code);
}

bool tuning_suits(const struct tuning *tuning, const struct version *version,
                  const struct argument *arguments)
{
    for (uint64_t bound = version->machine_code.code.bound_arguments; bound; bound &= bound - 1) {
        int index = __builtin_ctzll(bound);
        if (arguments[index].offer != tuning->arguments[index].constant)
            return false;
    }
    return true;
}

static bool is_frequent(const struct tuning *tuning, uint64_t items)
{
    return FREQUENT * items > LOAD(tuning->items);
}

uint32_t tuning_next_choice(const struct tuning *tuning)
{
    const struct version *best = tuning->best;
    const struct weft_code *code = &best->machine_code.code;
    uint64_t rest = code->candidates;
    if (!is_frequent(tuning, LOAD(tuning->bailed_out_items)))
        rest &= ~(uint64_t)WEFT_CHOICE_CAUTIOUS;
    for (unsigned i = 0; i < tuning->version_count; i++) {
        /* Each step has one candidate, and scalar code only one in all: no other choice changes it.
         */
        uint32_t difference = tuning->versions[i].choices ^ best->choices;
        rest &= ~(uint64_t)(difference & (difference - 1) ? difference & WEFT_CHOICE_SCALAR
                                                          : difference);
    }
    if (rest & ~code->long_shots)
        rest &= ~code->long_shots;
    return (uint32_t)(rest & -rest);
}

/* Returns false if the best version has no candidate left. */
static bool ask_for_candidate(struct tuning *tuning)
{
    uint32_t choice = tuning_next_choice(tuning);
    if (!choice || tuning->version_count == MOST_VERSIONS)
        return false;
    tuning->versions[tuning->version_count++].choices = tuning->best->choices | choice;
    start_compiling(tuning);
    return true;
}

static void open_trial(struct tuning *tuning, struct version *candidate)
{
    if (!candidate || !candidate->machine_code.object || candidate == tuning->best)
        return;
    trial_open(&tuning->trial);
    tuning->candidate = candidate;
}

static void close_trial(struct tuning *tuning)
{
    struct version *candidate = atomic_exchange(&tuning->candidate, NULL);
    if (trial_verdict(&tuning->trial) != VERDICT_FASTER) {
        log_choices(tuning, "timing does not favour", candidate->choices);
        return;
    }
    tuning->best = candidate;
    tuning->items = tuning->bailed_out_items = tuning->failed_guard_items = 0;
    tuning->has_told_of_guards = false;
    cache_write(winner_key(tuning),
                (struct bytes){(const char *)&candidate->choices, sizeof candidate->choices});
    log_choices(tuning, "timing favours", candidate->choices);
}

static void tell_of_guards(struct tuning *tuning)
{
    uint64_t items = LOAD(tuning->items), bailed = LOAD(tuning->bailed_out_items),
             failed = LOAD(tuning->failed_guard_items);
    if (tuning->has_told_of_guards || !items || !is_frequent(tuning, bailed + failed))
        return;
    tuning->has_told_of_guards = true;
    log_message(
        LOG_VECTORIZER,
        "%s: guards fail: for each work-item, the masked body ran %.2f times in place of the "
        "fast one, and %.2f guarded accesses were scattered",
        tuning->function->name, (double)bailed / (double)items, (double)failed / (double)items);
}

static void decide(struct tuning *tuning)
{
    uint64_t used = LOAD(tuning->nanoseconds);
    tell_of_guards(tuning);
    if (tuning->candidate && trial_verdict(&tuning->trial))
        close_trial(tuning);
    if (tuning->background == COMPILED) {
        struct version *candidate = load(tuning);
        tuning->background = IDLE;
        tuning->due += candidate ? USE_PER_COMPILATION * candidate->machine_code.nanoseconds : used;
        open_trial(tuning, candidate);
    } else if (!tuning->candidate && tuning->background == IDLE && used >= tuning->due &&
               !ask_for_candidate(tuning)) {
        /* A kernel's data may change, so those that lost get further trials, ever more seldom. */
        tuning->due = used + used / 4;
        open_trial(tuning, &tuning->versions[tuning->retrials++ % tuning->version_count]);
    }
}

struct tuned_launch tuning_choose(struct tuning *tuning, const struct argument *arguments)
{
    struct tuned_launch launch = {.number = LOAD(tuning->launches),
                                  .weight = LOAD(tuning->unsampled) + 1};
    STORE(tuning->launches, launch.number + 1);
    if (!(launch.number & (launch.weight - 1)) &&
        (tuning->versions[0].machine_code.code.candidates || log_is_enabled(LOG_VECTORIZER))) {
        launch.tuning = tuning;
        if (!atomic_flag_test_and_set(&tuning->is_deciding)) {
            decide(tuning);
            atomic_flag_clear(&tuning->is_deciding);
        }
        struct version *candidate = tuning->candidate;
        if (candidate && tuning_suits(tuning, candidate, arguments))
            launch.candidate = &candidate->machine_code;
    }
    struct version *best = tuning->best;
    if (best != tuning->versions && !tuning_suits(tuning, best, arguments))
        return (struct tuned_launch){.best = &tuning->versions[0].machine_code};
    launch.best = &best->machine_code;
    return launch;
}

static uint64_t scatter(uint64_t number)
{
    return number * UINT64_C(0x9E3779B97F4A7C15) >> 32;
}

/* How many of the launch's sampled groups, which lie evenly apart, come before this one. */
static uint64_t samples_before(const struct tuned_launch *launch, uint64_t spacing, uint64_t group)
{
    return (group + scatter(launch->number / launch->weight) % spacing) / spacing;
}

static int32_t run(const struct tuned_launch *launch, bool is_candidate, uint64_t first,
                   uint64_t end, struct weft_context *context)
{
    const struct machine_code *version = is_candidate ? launch->candidate : launch->best;
    return version->code.run(launch->arguments, launch->range, first, end, context);
}

/* The two sides take turns on the pieces, and the one to start is drawn by lot. */
static int32_t run_trial(const struct tuned_launch *launch, uint64_t first, uint64_t end,
                         struct weft_context *context)
{
    uint64_t count = (end - first - 1) / PIECES_PER_SAMPLE + 1, time = clock_nanoseconds();
    int32_t status = 0;
    for (bool is_candidate = scatter(time) & 1; !status && first < end;
         is_candidate = !is_candidate) {
        uint64_t stop = end - first < count ? end : first + count, start = time;
        status = run(launch, is_candidate, first, stop, context);
        time = clock_nanoseconds();
        trial_count(&launch->tuning->trial, is_candidate, stop - first, time - start);
        first = stop;
    }
    return status;
}

int32_t tuning_run(const struct tuned_launch *launch, uint64_t first, uint64_t end,
                   struct weft_context *context)
{
    struct tuning *tuning = launch->tuning;
    if (!tuning)
        return run(launch, false, first, end, context);
    const struct weft_range *range = launch->range;
    uint64_t groups = range->group_count[0] * range->group_count[1] * range->group_count[2];
    uint64_t spacing = (groups - 1) / SAMPLES + 1;
    uint64_t samples =
        samples_before(launch, spacing, end) - samples_before(launch, spacing, first);
    enum verdict verdict = launch->candidate ? trial_verdict(&tuning->trial) : VERDICT_SLOWER;
    if (!samples)
        return run(launch, verdict == VERDICT_FASTER, first, end, context);

    uint64_t start = clock_nanoseconds();
    int32_t status = verdict ? run(launch, verdict == VERDICT_FASTER, first, end, context)
                             : run_trial(launch, first, end, context);
    double pace = (double)(clock_nanoseconds() - start) / (double)(end - first);
    ADD(tuning->nanoseconds, (uint64_t)(pace * (double)(samples * spacing * launch->weight)));
    unsigned period = 1;
    while (period < 256 && pace * (double)groups * period < LEAST_SAMPLED_NANOSECONDS)
        period *= 2;
    STORE(tuning->unsampled, period - 1);
    if (!launch->candidate) {
        ADD(tuning->items,
            (end - first) * range->local_size[0] * range->local_size[1] * range->local_size[2]);
        ADD(tuning->bailed_out_items, context->bailed_out_items);
        ADD(tuning->failed_guard_items, context->failed_guard_items);
    }
    return status;
}
