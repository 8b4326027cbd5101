/* Which first launches get quick code. Each compilation shows as an entry in the cache. No host
 * launches full code twice, so none starts to tune. */
#include "tests/programs/hosts.h"

#include <stdbool.h>
#include <stdlib.h>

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

static void the_second_launch_gets_full_code_for_good(void **state)
{
    (void)state;
    subject = subjects;
    assert_compiles("1", ON);
    assert_compiles("01", ON);
    assert_compiles("0", OFF);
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
        TEST_WITH_HOSTS(the_second_launch_gets_full_code_for_good),
        TEST_WITH_HOSTS(full_code_in_the_cache_comes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
