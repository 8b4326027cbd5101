/* Random kernels give the same results at every width as in scalar code, on every instruction set.
 *
 *     vectorizer_random_test                   the quick run
 *     vectorizer_random_test compare FIRST END other seeds, at every width on every instruction set
 *     vectorizer_random_test show SEED         a kernel's source and range
 *     vectorizer_random_test run FIRST END     a checksum for each, under the current settings
 *     vectorizer_random_test model FIRST END   the same, with sub-groups emulated */
#include "child.h"
#include "generator.h"
#include "random_images.h"
#include "tests/support/guarded.h"
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *first_seed = "0", *end_seed = "9";
/* The quick run shares the widths out among the instruction sets. */
static size_t width_step = 2;

static cl_mem create_output(size_t words)
{
    uint32_t *contents = calloc(words, sizeof *contents);
    assert_non_null(contents);
    memset(&contents[SUM_WORDS + 2 * LOW_CELLS], HIGH_BYTE, (CELLS - LOW_CELLS) * sizeof(uint64_t));
    cl_mem out = create_guarded_buffer(words * sizeof *contents, contents);
    free(contents);
    return out;
}

static void add_to_checksum(uint64_t *checksum, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        *checksum ^= bytes[i];
        *checksum = random_next(checksum);
    }
}

static uint64_t run_kernel(uint64_t seed, bool is_reference)
{
    struct random_kernel random = generate_kernel(seed);
    uint32_t input[INPUT_WORDS], n = INPUT_WORDS;
    random_fill(&seed, input, sizeof input);
    const size_t *size = random.global_size;
    size_t words = SHARED_WORDS + ITEM_WORDS * size[0] * size[1] * size[2];
    cl_mem in = create_guarded_buffer(sizeof input, input), out = create_output(words);
    char options[64];
    snprintf(options, sizeof options, "-w -cl-std=%s %s", random.version,
             is_reference ? "-DREFERENCE" : "");
    cl_kernel kernel = build_kernel(random.source, options, "run");
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, n);
    SET_ARGUMENT(kernel, 3, random.m);
    struct random_images images = {0};
    if (random.has_images)
        images = random_images_create(kernel, 4, size, seed);
    assert_success(clEnqueueNDRangeKernel(session.queue, kernel, random.dimensions, random.offset,
                                          size, random.local_size, 0, NULL, NULL));
    void *results = calloc(words, sizeof(uint32_t));
    read_buffer(out, words * sizeof(uint32_t), results);
    uint64_t checksum = 0;
    add_to_checksum(&checksum, results, words * sizeof(uint32_t));
    for (size_t i = 0; i < RANDOM_IMAGE_COUNT; i++)
        add_to_checksum(&checksum, images.each[i].bytes, images.each[i].size);
    if (random.has_images)
        random_images_destroy(&images);
    free(results);
    free(random.source);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseMemObject(out));
    return checksum;
}

static int run_seeds(bool is_reference)
{
    session_open(NULL);
    for (uint64_t seed = strtoull(first_seed, NULL, 10); seed < strtoull(end_seed, NULL, 10);
         seed++) {
        printf("seed %" PRIu64, seed);
        fflush(stdout);
        printf(": %016" PRIx64 "\n", run_kernel(seed, is_reference));
    }
    return session_close(NULL);
}

/* A retry with scalar code is logged as an error, and so shows as a difference. */
static struct child start(const char *command, const char *cpu, const char *width)
{
    char cpu_setting[64], width_setting[64];
    snprintf(cpu_setting, sizeof cpu_setting, "WEFT_CPU=%s", cpu);
    snprintf(width_setting, sizeof width_setting, "WEFT_WIDTH=%s", width);
    return child_start(
        (const char *[]){"random_test", command, first_seed, end_seed, NULL},
        (const char *[]){cpu_setting, width_setting, "WEFT_LOG=errors", "WEFT_CACHE=0", NULL});
}

static bool report_difference(const char *expected, const char *actual, const char *cpu,
                              const char *width)
{
    size_t same = 0;
    while (expected[same] && expected[same] == actual[same])
        same++;
    if (expected[same] == actual[same])
        return false;
    while (same && actual[same - 1] != '\n')
        same--;
    print_error("WEFT_CPU=%s WEFT_WIDTH=%s differs from scalar code at %.400s\n", cpu, width,
                actual + same);
    return true;
}

static void widths_agree_with_scalar_code(void **state)
{
    (void)state;
    static const char *const widths[] = {"", "4", "8", "16", "32", "64"};
    unsigned differences = 0;
    for (const char *const *cpu = runnable_cpus(); *cpu; cpu++) {
        struct child reference = start("model", *cpu, "1"), children[COUNT_OF(widths)];
        size_t first = **cpu ? width_step - 1 : 0;
        for (size_t i = first; i < COUNT_OF(widths); i += width_step)
            children[i] = start("run", *cpu, widths[i]);
        char *expected = child_finish(reference);
        for (size_t i = first; i < COUNT_OF(widths); i += width_step) {
            char *actual = child_finish(children[i]);
            differences += report_difference(expected, actual, *cpu, widths[i]);
            free(actual);
        }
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
    if (count == 4) {
        first_seed = arguments[2];
        end_seed = arguments[3];
        width_step = 1;
        bool is_reference = !strcmp(arguments[1], "model");
        if (is_reference || !strcmp(arguments[1], "run"))
            return run_seeds(is_reference);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(widths_agree_with_scalar_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
