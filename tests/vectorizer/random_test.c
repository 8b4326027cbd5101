/* Random kernels give the same results at every width and on every instruction set as a reference:
 * the same source as C where it has no feature, and otherwise Weft's scalar code.
 *
 *     vectorizer_random_test                 the quick run
 *     vectorizer_random_test sample SEEDS    each seed at one width, on one instruction set
 *     vectorizer_random_test compare SEEDS   each at every width, on every instruction set
 *     vectorizer_random_test run SEEDS       a checksum for each, under the current settings
 *     vectorizer_random_test reference SEEDS the checksums that those must equal
 *     vectorizer_random_test show SEED       a kernel's source and range
 *
 * SEEDS is FIRST END [STEP]. */
#include "child.h"
#include "cpus.h"
#include "host_kernels.h"
#include "random_images.h"
#include "tests/support/guarded.h"
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct seeds {
    uint64_t first, end, step;
};

static struct seeds chosen = {0, 210, 1};
static bool tries_all_settings;

static void add_to_checksum(uint64_t *checksum, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        *checksum ^= bytes[i];
        *checksum = random_next(checksum);
    }
}

static void run_on_weft(const struct random_kernel *random, bool is_reference, uint32_t *words,
                        size_t count, const uint32_t input[INPUT_WORDS], uint64_t seed,
                        uint64_t *checksum)
{
    cl_mem in = create_guarded_buffer(INPUT_WORDS * sizeof *input, input);
    cl_mem out = create_guarded_buffer(count * sizeof *words, words);
    char options[64];
    snprintf(options, sizeof options, "-w -cl-std=%s %s", random->version,
             is_reference ? "-DREFERENCE" : "");
    cl_kernel kernel = build_kernel(random->source, options, "run");
    cl_uint n = INPUT_WORDS;
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, n);
    SET_ARGUMENT(kernel, 3, random->m);
    struct random_images images = {0};
    if (random->has_images)
        images = random_images_create(kernel, 4, random->global_size, seed);
    assert_success(clEnqueueNDRangeKernel(session.queue, kernel, random->dimensions, random->offset,
                                          random->global_size, random->local_size, 0, NULL, NULL));
    read_buffer(out, count * sizeof *words, words);
    for (size_t i = 0; i < RANDOM_IMAGE_COUNT; i++)
        add_to_checksum(checksum, images.each[i].bytes, images.each[i].size);
    if (random->has_images)
        random_images_destroy(&images);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseMemObject(out));
}

/* `host_kernels` is NULL unless the reference is wanted. */
static uint64_t run_kernel(uint64_t seed, void *host_kernels)
{
    struct random_kernel random = generate_kernel(seed);
    _Alignas(16) uint32_t input[INPUT_WORDS];
    uint64_t state = seed, checksum = 0;
    random_fill(&state, input, sizeof input);
    const size_t *size = random.global_size;
    size_t count = SHARED_WORDS + ITEM_WORDS * size[0] * size[1] * size[2];
    uint32_t *words = calloc(count, sizeof *words);
    assert_non_null(words);
    memset(&words[SUM_WORDS + 2 * LOW_CELLS], HIGH_BYTE, (CELLS - LOW_CELLS) * sizeof(uint64_t));
    if (host_kernels && is_also_c(seed))
        host_kernels_run(host_kernels, seed, &random, words, input);
    else
        run_on_weft(&random, host_kernels, words, count, input, state, &checksum);
    add_to_checksum(&checksum, (unsigned char *)words, count * sizeof *words);
    free(words);
    free(random.source);
    return checksum;
}

static int run_seeds(bool is_reference)
{
    size_t count = (chosen.end - chosen.first + chosen.step - 1) / chosen.step;
    uint64_t *seeds = calloc(count, sizeof *seeds);
    assert_non_null(seeds);
    for (size_t i = 0; i < count; i++)
        seeds[i] = chosen.first + i * chosen.step;
    void *host_kernels = is_reference ? host_kernels_build(seeds, count) : NULL;
    session_open(NULL);
    for (size_t i = 0; i < count; i++) {
        printf("seed %" PRIu64, seeds[i]);
        fflush(stdout);
        printf(": %016" PRIx64 "\n", run_kernel(seeds[i], host_kernels));
    }
    if (host_kernels)
        dlclose(host_kernels);
    free(seeds);
    return session_close(NULL);
}

/* A retry with scalar code is logged as an error, and so shows as a difference. */
static struct child start(const char *command, struct seeds seeds, const char *cpu,
                          const char *plan)
{
    char numbers[3][24], cpu_setting[64];
    const uint64_t values[] = {seeds.first, seeds.end, seeds.step};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        snprintf(numbers[i], sizeof numbers[i], "%" PRIu64, values[i]);
    snprintf(cpu_setting, sizeof cpu_setting, "WEFT_CPU=%s", cpu);
    return child_start(
        (const char *[]){"random_test", command, numbers[0], numbers[1], numbers[2], NULL},
        (const char *[]){cpu_setting, "WEFT_LOG=errors", "WEFT_CACHE=0", "WEFT_THREADS=2",
                         "WEFT_PASSES=verify", plan, NULL});
}

static bool report_difference(const char *expected, const char *actual, const char *cpu,
                              const char *plan)
{
    size_t same = 0;
    while (expected[same] && expected[same] == actual[same])
        same++;
    if (expected[same] == actual[same])
        return false;
    while (same && actual[same - 1] != '\n')
        same--;
    print_error("WEFT_CPU=%s %s differs from the reference at %.400s\n", cpu, plan, actual + same);
    return true;
}

/* The number of settings is odd, so that each gets seeds with every last digit. */
static void all_plans_agree_with_the_reference(void **state)
{
    (void)state;
    static const char *const plans[] = {"WEFT_WIDTH=",
                                        "WEFT_WIDTH=1",
                                        "WEFT_WIDTH=4",
                                        "WEFT_WIDTH=8",
                                        "WEFT_WIDTH=128",
                                        "WEFT_PASSES=verify,narrower",
                                        "WEFT_WIDTH=16",
                                        "WEFT_WIDTH=32",
                                        "WEFT_WIDTH=64",
                                        "WEFT_PASSES=verify,vector,transposed,wider",
                                        "WEFT_PASSES=verify,vector,cautious,wider",
                                        "WEFT_PASSES=verify,quick",
                                        "WEFT_PASSES=verify,scalar,narrower"};
    enum { CPU_TURNS = 3, SETTINGS = CPU_TURNS * COUNT_OF(plans) };
    size_t cpus = 1, differences = 0;
    while (runnable_cpus()[cpus])
        cpus++;
    for (size_t i = 0; i < (tries_all_settings ? cpus * COUNT_OF(plans) : SETTINGS); i++) {
        size_t turn = i / COUNT_OF(plans), index = i % COUNT_OF(plans);
        const char *cpu = runnable_cpus()[(turn + index) % cpus];
        struct seeds seeds = chosen;
        if (!tries_all_settings)
            seeds =
                (struct seeds){chosen.first + i * chosen.step, chosen.end, SETTINGS * chosen.step};
        if (seeds.first >= seeds.end)
            break;
        struct child reference = start("reference", seeds, cpu, "WEFT_WIDTH=1");
        char *actual = child_finish(start("run", seeds, cpu, plans[index]));
        char *expected = child_finish(reference);
        differences += report_difference(expected, actual, cpu, plans[index]);
        free(actual);
        free(expected);
    }
    assert_int_equal(differences, 0);
}

static int show(uint64_t seed)
{
    struct random_kernel kernel = generate_kernel(seed);
    for (unsigned d = 0; d < kernel.dimensions; d++)
        printf("// offset %zu, global size %zu, local size %zu\n", kernel.offset[d],
               kernel.global_size[d], kernel.local_size[d]);
    printf("// m = %u, -cl-std=%s\n%s", kernel.m, kernel.version, kernel.source);
    free(kernel.source);
    return EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    if (count == 3 && !strcmp(arguments[1], "show"))
        return show(strtoull(arguments[2], NULL, 10));
    if (count >= 4) {
        chosen = (struct seeds){strtoull(arguments[2], NULL, 10), strtoull(arguments[3], NULL, 10),
                                count > 4 ? strtoull(arguments[4], NULL, 10) : 1};
        tries_all_settings = !strcmp(arguments[1], "compare");
        bool is_reference = !strcmp(arguments[1], "reference");
        if (is_reference || !strcmp(arguments[1], "run"))
            return run_seeds(is_reference);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_plans_agree_with_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
