/* A kernel that runs for long gets a second width from a thread of its own, and the host notices
 * nothing. */
#include "tests/programs/hosts.h"
#include "tests/support/skipping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 4096, ROUNDS = 4000, MOST_LAUNCHES = 100000 };

static cl_uint mixed(cl_uint word)
{
    for (int round = 0; round < ROUNDS; round++)
        word = (word ^ word >> 7) * 2654435761U + 1;
    return word;
}

/* The array lives across the barrier, so each width has an arena of its own size. */
static const char source[] =
    "kernel void k(global uint *out, int rounds) {"
    "    uint i = get_global_id(0), word = i, kept[9];"
    "    for (int j = 0; j < 9; j++) kept[j] = i + j;"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    for (int j = 0; j < rounds; j++) word = (word ^ word >> 7) * 2654435761u + 1;"
    "    out[i] = word + kept[word % 9]; }";

static size_t count_versions(void)
{
    fflush(stderr);
    char *log = (char *)read_whole("log", &(size_t){0});
    size_t count = 0;
    for (const char *line = log; (line = strstr(line, "k: barriers")); line++)
        count++;
    free(log);
    return count;
}

/* Launches until there are two versions, and `more` times after that. */
static void launch_past_the_second_version(unsigned most, unsigned more)
{
    static cl_uint expected[ITEMS], results[ITEMS];
    assert_non_null(freopen("log", "w", stderr));
    for (cl_uint i = 0; i < ITEMS; i++)
        expected[i] = mixed(i) + i + mixed(i) % 9;
    cl_kernel kernel = build_kernel(source, NULL, "k");
    cl_mem out = create_buffer(sizeof results, NULL);
    cl_int rounds = ROUNDS;
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, rounds);
    for (unsigned launch = 0; launch < most && more; launch++) {
        launch_1d(kernel, ITEMS, 128);
        read_buffer(out, sizeof results, results);
        assert_memory_equal(results, expected, sizeof results);
        more -= count_versions() == 2;
    }
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(out));
}

static void tuned_host(void)
{
    launch_past_the_second_version(MOST_LAUNCHES, 20);
    assert_int_equal(count_versions(), 2);
}

static void untuned_host(void)
{
    launch_past_the_second_version(100, 1);
    assert_int_equal(count_versions(), 1);
}

static void results_stay_the_same_with_a_second_width(void **state)
{
    (void)state;
    setenv("WEFT_LOG", "vectorizer", 1);
    run_host(tuned_host);
}

static void tuning_can_be_turned_off(void **state)
{
    (void)state;
    setenv("WEFT_LOG", "vectorizer", 1);
    setenv("WEFT_TUNING", "0", 1);
    run_host(untuned_host);
}

int main(void)
{
    choose_for_named_cpu();
    const struct CMUnitTest tests[] = {
        TEST_WITH_HOSTS(results_stay_the_same_with_a_second_width),
        TEST_WITH_HOSTS(tuning_can_be_turned_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
