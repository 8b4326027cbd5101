/* Which launches get quick code. Each compilation shows as an entry in the cache. No host
 * launches full code twice, so none starts to tune. */
#include "tests/programs/hosts.h"
#include "tests/support/patience.h"
#include "tests/support/skipping.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEW = 256, MANY = 1 << 17, MIXES = 32 };
enum tuning { OFF, ON };

#define TWICE(text) text text
#define MIX TWICE(TWICE(TWICE(TWICE(TWICE("word = (word ^ word >> 7) * 2654435761u + 1;")))))
#define KERNEL(loops)                                                                              \
    "kernel void k(global uint *out, uint count) {"                                                \
    "    uint i = get_global_id(0), word;" loops "{ word = i;" MIX "}"                             \
    "    if (i < count) out[i] = word; }"
#define LOOP(rounds) "for (int j = 0; j < " #rounds "; j++)"

static const struct subject {
    const char *source;
    size_t items;
    bool is_quick, is_profiled;
} subjects[] = {
    {KERNEL(""), FEW, .is_quick = true},
    {KERNEL(LOOP(16)), FEW, .is_quick = true},
    {KERNEL(""), MANY, .is_quick = false},
    {KERNEL(""), FEW, .is_profiled = true},
    {KERNEL(LOOP(16)), MANY / 16, .is_quick = false},
    {KERNEL(LOOP(16) LOOP(16)), FEW, .is_quick = false},
    {KERNEL(LOOP(count)), FEW, .is_quick = false},
};

static const struct subject *subject;
static const char *compilations; /* a digit for each launch that the host makes */

static void launch_and_check(cl_kernel kernel)
{
    cl_uint results[FEW], count = FEW;
    cl_mem out = create_buffer(sizeof results, NULL);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, count);
    launch_1d(kernel, subject->items, 0);
    read_buffer(out, sizeof results, results);
    for (cl_uint i = 0; i < FEW; i++) {
        cl_uint word = i;
        for (int mix = 0; mix < MIXES; mix++)
            word = (word ^ word >> 7) * 2654435761U + 1;
        assert_int_equal(results[i], word);
    }
}

static void counting_host(void)
{
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    if (subject->is_profiled)
        session.queue =
            clCreateCommandQueueWithProperties(session.context, session.device, profiling, NULL);
    cl_kernel kernel = build_kernel(subject->source, NULL, "k");
    for (const char *digit = compilations; *digit; digit++) {
        size_t before = count_matching("new/cache/*");
        launch_and_check(kernel);
        if (count_matching("new/cache/*") - before != (size_t)(*digit - '0'))
            fail_msg("subject %td: not %s at %td", subject - subjects, compilations,
                     digit - compilations);
    }
}

static void assert_compiles(const char *digits, enum tuning tuning)
{
    setenv("WEFT_TUNING", tuning == ON ? "1" : "0", 1);
    compilations = digits;
    run_host(counting_host);
}

static void only_little_work_gets_quick_code(void **state)
{
    for (subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
        assert_compiles("1", ON);
        assert_compiles(subject->is_quick ? "1" : "0", OFF);
        hosts_tear_down(state);
        hosts_set_up(state);
    }
}

static unsigned count_loaded_kernels(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    unsigned count = 0;
    for (char line[4096]; fgets(line, sizeof line, maps);)
        count += strstr(line, " r-xp ") && strstr(line, "new/cache/");
    fclose(maps);
    return count;
}

static void repeating_host(void)
{
    cl_kernel kernel = build_kernel(subject->source, NULL, "k");
    launch_and_check(kernel);
    pid_t compiler = own_compiler();
    assert_true(compiler > 0);
    kill(compiler, SIGSTOP);
    size_t entries = count_matching("new/cache/*");
    launch_and_check(kernel);
    kill(compiler, SIGCONT);
    for (unsigned i = 0; i < MOST_POLLS && count_matching("new/cache/*") == entries; i++)
        usleep(POLL_MICROSECONDS);
    assert_int_not_equal(count_matching("new/cache/*"), entries);
    assert_int_equal(count_loaded_kernels(), 1);
    launch_and_check(kernel);
    assert_int_equal(count_loaded_kernels(), 2);
    assert_int_equal(count_matching("new/cache/*"), entries + 1);
}

static void the_second_launch_starts_the_compiler_and_does_not_wait(void **state)
{
    (void)state;
    skip_if_emulated();
    subject = subjects;
    setenv("WEFT_TUNING", "1", 1);
    run_host(repeating_host);
    assert_compiles("0", OFF);
}

static void growing_host(void)
{
    cl_kernel kernel = build_kernel(subject->source, NULL, "k");
    launch_and_check(kernel);
    subject = &(struct subject){.items = MANY};
    launch_and_check(kernel);
    assert_int_equal(count_loaded_kernels(), 2);
    subject = NULL;
}

static void a_large_launch_never_takes_quick_code(void **state)
{
    (void)state;
    skip_if_emulated();
    subject = subjects;
    setenv("WEFT_TUNING", "1", 1);
    run_host(growing_host);
}

static void a_later_process_finds_the_quick_code(void **state)
{
    (void)state;
    subject = subjects;
    assert_compiles("1", ON);
    assert_compiles("0", ON);
}

static void full_code_in_the_cache_comes_first(void **state)
{
    (void)state;
    subject = subjects;
    assert_compiles("1", OFF);
    assert_compiles("0", ON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_WITH_HOSTS(only_little_work_gets_quick_code),
        TEST_WITH_HOSTS(the_second_launch_starts_the_compiler_and_does_not_wait),
        TEST_WITH_HOSTS(a_large_launch_never_takes_quick_code),
        TEST_WITH_HOSTS(a_later_process_finds_the_quick_code),
        TEST_WITH_HOSTS(full_code_in_the_cache_comes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
