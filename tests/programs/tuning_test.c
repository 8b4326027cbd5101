/* A kernel that runs for long gets further versions from a thread of its own, and the host notices
 * nothing. */
#include "tests/programs/hosts.h"
#include "tests/support/skipping.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 4096, ROUNDS = 1000, MOST_LAUNCHES = 100000 };

struct subject {
    const char *source;
    cl_uint (*expected)(cl_uint id);
};

static cl_uint mixed(cl_uint word)
{
    for (int round = 0; round < ROUNDS; round++)
        word = (word ^ word >> 7) * 2654435761U + 1;
    return word;
}

#define MIX "for (int j = 0; j < rounds; j++) word = (word ^ word >> 7) * 2654435761u + 1;"

static cl_uint with_kept_word(cl_uint id)
{
    return mixed(id) + id + mixed(id) % 9;
}

/* The array lives across the barrier, so each width has an arena of its own size. */
static const struct subject with_barrier = {
    "kernel void k(global uint *out, global uint *in, int rounds) {"
    "    uint i = get_global_id(0), word = i, kept[9];"
    "    for (int j = 0; j < 9; j++) kept[j] = i + j;"
    "    barrier(CLK_LOCAL_MEM_FENCE);" MIX "out[i] += word + kept[word % 9]; }",
    with_kept_word};

/* One register's chain of multiplications leaves any CPU mostly idle, and the model cannot know
 * that the loop, behind a branch and with an unknown count, is where the time goes. */
static const struct subject mostly_scattered = {
    "kernel void k(global uint *out, global uint *in, int rounds) {"
    "    uint i = get_global_id(0), word = i;"
    "    if (rounds == 7) for (int j = 0; j < rounds; j++) for (int l = 0; l < rounds; l++)"
    "        while (in[word] > l) atomic_xchg(in + word, atomic_xchg(out + in[word], word++));" MIX
    "out[i] += word; }",
    mixed};

static cl_uint clamped(cl_uint id)
{
    return id < 7 ? id : 7;
}

static const struct subject nearly_always_clamped = {
    "kernel void k(global uint *out, global uint *in, int rounds) {"
    "    int i = get_global_id(0); out[i] += in[min(i, rounds - 993)]; }",
    clamped};

static bool is_logged(const char *text)
{
    fflush(stderr);
    char *log = (char *)read_whole("log", &(size_t){0});
    bool is_found = strstr(log, text);
    free(log);
    return is_found;
}

/* Each launch adds to its results, so a group that runs twice or never is noticed. Returns whether
 * the text was logged. */
static bool launch_until(const struct subject *subject, const char *text, unsigned most)
{
    static cl_uint ids[ITEMS], steps[ITEMS], expected[ITEMS], results[ITEMS];
    assert_non_null(freopen("log", "w", stderr));
    for (cl_uint i = 0; i < ITEMS; i++)
        steps[i] = subject->expected(ids[i] = i);
    cl_kernel kernel = build_kernel(subject->source, NULL, "k");
    cl_mem out = create_buffer(sizeof results, results), in = create_buffer(sizeof ids, ids);
    cl_int rounds = ROUNDS;
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, rounds);
    for (unsigned launch = 0, more = 10; launch < most && more; launch++) {
        launch_1d(kernel, ITEMS, 128);
        read_buffer(out, sizeof results, results);
        for (cl_uint i = 0; i < ITEMS; i++)
            expected[i] += steps[i];
        assert_memory_equal(results, expected, sizeof results);
        more -= is_logged(text);
    }
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(in));
    return is_logged(text);
}

static void tuned_host(void)
{
    assert_true(launch_until(&with_barrier, "k: timing", MOST_LAUNCHES));
    assert_true(is_logged("k: this version is"));
}

static void results_stay_the_same_through_a_trial(void **state)
{
    (void)state;
    setenv("WEFT_LOG", "vectorizer", 1);
    unsetenv("WEFT_TUNING");
    run_host(tuned_host);
}

static void untuned_host(void)
{
    assert_false(launch_until(&with_barrier, "k: this version is", 300));
}

static void tuning_can_be_turned_off(void **state)
{
    (void)state;
    setenv("WEFT_LOG", "vectorizer", 1);
    setenv("WEFT_TUNING", "0", 1);
    run_host(untuned_host);
}

static void finding_host(void)
{
    assert_true(launch_until(&mostly_scattered, "k: timing favours", MOST_LAUNCHES));
}

static void later_host(void)
{
    assert_true(launch_until(&mostly_scattered, "k: an earlier process favoured", 1));
}

static void the_next_process_starts_with_the_winner(void **state)
{
    (void)state;
    setenv("WEFT_LOG", "vectorizer", 1);
    unsetenv("WEFT_TUNING");
    run_host(finding_host);
    run_host(later_host);
}

static void clamping_host(void)
{
    assert_true(launch_until(&nearly_always_clamped, "k: guards fail", 1000));
}

static void failing_guards_are_reported(void **state)
{
    (void)state;
    setenv("WEFT_LOG", "vectorizer", 1);
    unsetenv("WEFT_TUNING");
    run_host(clamping_host);
}

int main(void)
{
    choose_for_named_cpu();
    const struct CMUnitTest tests[] = {
        TEST_WITH_HOSTS(results_stay_the_same_through_a_trial),
        TEST_WITH_HOSTS(tuning_can_be_turned_off),
        TEST_WITH_HOSTS(the_next_process_starts_with_the_winner),
        TEST_WITH_HOSTS(failing_guards_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
