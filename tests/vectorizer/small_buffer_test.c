/* Code that is made for a buffer's size, as a table or as privatized counters, stays right for
 * every size. */
#include "tests/support/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 5000, MOST_WORDS = 300 };

static cl_uint inputs[ITEMS];

/* The kernel's `small` has `count` elements, and `word` is the work-item's input. */
static cl_kernel kernel_with(const char *type, const char *body)
{
    char source[512];
    snprintf(
        source, sizeof source,
        "kernel void run(global uint *out, global const uint *in, global %s *small, long count)"
        "{ size_t i = get_global_id(0); uint word = in[i], k = word %% (uint)count; %s }",
        type, body);
    return build_kernel(source, NULL, "run");
}

/* `small` is read back too. */
static void run(cl_kernel kernel, cl_uint *results, void *small, size_t element, cl_long count)
{
    cl_mem buffers[] = {create_buffer(sizeof inputs, NULL), create_buffer(sizeof inputs, inputs),
                        create_buffer(element * count, small)};
    for (cl_uint i = 0; i < COUNT_OF(buffers); i++)
        SET_ARGUMENT(kernel, i, buffers[i]);
    SET_ARGUMENT(kernel, 3, count);
    launch_1d(kernel, ITEMS, 0);
    read_buffer(buffers[0], sizeof inputs, results);
    read_buffer(buffers[2], element * count, small);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        assert_success(clReleaseMemObject(buffers[i]));
}

static void tables_may_change_size(void **state)
{
    (void)state;
    static const char *const types[] = {
        [1] = "const uchar", [2] = "const ushort", [4] = "const uint"};
    static const cl_long counts[] = {21, 21, 9, 31, MOST_WORDS};
    for (size_t element = 1; element <= 4; element *= 2) {
        cl_kernel kernel = kernel_with(types[element], "out[i] = small[k];");
        for (size_t round = 0; round < COUNT_OF(counts); round++) {
            cl_uint results[ITEMS];
            unsigned char table[4 * MOST_WORDS];
            memcpy(table, &inputs[round], sizeof table);
            run(kernel, results, table, element, counts[round]);
            for (size_t i = 0; i < ITEMS; i++) {
                cl_uint expected = 0;
                memcpy(&expected, &table[inputs[i] % counts[round] * element], element);
                assert_int_equal(results[i], expected);
            }
        }
        assert_success(clReleaseKernel(kernel));
    }
}

static cl_uint add_then_subtract(cl_uint old, cl_uint word)
{
    return old + word - (word >> 3);
}

static cl_uint signed_minimum(cl_uint old, cl_uint word)
{
    return (cl_int)word < (cl_int)old ? word : old;
}

static cl_uint clear_bit(cl_uint old, cl_uint word)
{
    return word % 97 ? old : old & ~(1U << word % 32);
}

static cl_uint count_twice(cl_uint old, cl_uint word)
{
    (void)word;
    return old + 2;
}

static void counts_reach_the_buffer(void **state)
{
    (void)state;
    static const struct {
        const char *type, *body;
        cl_uint (*update)(cl_uint old, cl_uint word);
    } examples[] = {
        {"uint", "atomic_add(small + k, word); atomic_sub(small + k, word >> 3);",
         add_then_subtract},
        {"int", "atomic_min(small + k, (int)word);", signed_minimum},
        {"uint", "if (word % 97 == 0) atomic_and(small + k, ~(1u << word % 32));", clear_bit},
        /* These cannot be privatized. */
        {"uint", "atomic_inc(small + k); out[i] = atomic_inc(small + k);", count_twice},
        {"uint", "atomic_add(small + k, 2); atomic_or(small + k, 0);", count_twice},
    };
    static const cl_long counts[] = {33, 33, MOST_WORDS};
    for (size_t e = 0; e < COUNT_OF(examples); e++) {
        cl_kernel kernel = kernel_with(examples[e].type, examples[e].body);
        for (size_t round = 0; round < COUNT_OF(counts); round++) {
            cl_uint results[ITEMS], words[MOST_WORDS], expected[MOST_WORDS];
            memcpy(words, &inputs[round], sizeof words);
            memcpy(expected, words, sizeof words);
            run(kernel, results, words, sizeof *words, counts[round]);
            for (size_t i = 0; i < ITEMS; i++) {
                cl_uint *word = &expected[inputs[i] % counts[round]];
                *word = examples[e].update(*word, inputs[i]);
            }
            assert_memory_equal(words, expected, sizeof words);
        }
        assert_success(clReleaseKernel(kernel));
    }
}

/* With privatized counters, a work-item would miss what the buffer held before. */
static void counts_that_are_read_are_not_privatized(void **state)
{
    (void)state;
    cl_kernel kernel = kernel_with("uint", "atomic_inc(small); out[i] = small[1];");
    cl_uint results[ITEMS], words[] = {5, 77};
    run(kernel, results, words, sizeof *words, COUNT_OF(words));
    assert_int_equal(words[0], 5 + ITEMS);
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(results[i], 77);
    assert_success(clReleaseKernel(kernel));
}

/* The second kernel reads its own count back, by an address that is no argument's. */
static void counts_reach_a_shared_allocation(void **state)
{
    (void)state;
    static const char source[] =
        "kernel void count(global uint *small, ulong address) {"
        "    atomic_inc(small + get_global_id(0) % 2); }"
        "kernel void read_back(global uint *small, ulong address) {"
        "    global volatile uint *same = (global uint *)address;"
        "    atomic_inc(small);"
        "    if (*same == get_global_size(0) / 2) ((global uint *)address)[1] = 0; }";
    cl_uint *words =
        clSVMAlloc(session.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 2 * sizeof *words, 0);
    const cl_ulong address = (uintptr_t)words;
    words[0] = words[1] = 0;
    static const char *const names[] = {"count", "read_back"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cl_kernel kernel = build_kernel(source, NULL, names[i]);
        assert_success(clSetKernelArgSVMPointer(kernel, 0, words));
        SET_ARGUMENT(kernel, 1, address);
        launch_1d(kernel, ITEMS, 0);
        assert_success(clFinish(session.queue));
        assert_success(clReleaseKernel(kernel));
    }
    assert_int_equal(words[0], ITEMS / 2 + ITEMS);
    assert_int_equal(words[1], ITEMS / 2);
    clSVMFree(session.context, words);
}

int main(void)
{
    unsigned seed = 1;
    for (size_t i = 0; i < ITEMS; i++)
        inputs[i] = (cl_uint)rand_r(&seed) * 2654435761U;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_may_change_size),
        cmocka_unit_test(counts_reach_the_buffer),
        cmocka_unit_test(counts_that_are_read_are_not_privatized),
        cmocka_unit_test(counts_reach_a_shared_allocation),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
