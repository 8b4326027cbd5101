/* Copies and fills of seeded random shapes, against a model that moves one byte at a time. */
#include "tests/support/guarded.h"
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <stdbool.h>
#include <string.h>

enum { LARGE = 3 << 19 };

static unsigned char model[LARGE], host[LARGE], seen[LARGE];

struct rectangle {
    size_t origin[3], row_pitch, slice_pitch;
};

static size_t offset_of(const struct rectangle *rectangle, const size_t region[3], size_t index)
{
    size_t x = index % region[0], y = index / region[0] % region[1],
           z = index / region[0] / region[1];
    return rectangle->origin[0] + x + (rectangle->origin[1] + y) * rectangle->row_pitch +
           (rectangle->origin[2] + z) * rectangle->slice_pitch;
}

static size_t volume(const size_t region[3])
{
    return region[0] * region[1] * region[2];
}

/* Half of the pitches are tight, which lets rows and slices be joined. */
static struct rectangle random_rectangle(uint64_t *seed, const size_t region[3])
{
    struct rectangle rectangle = {
        .origin = {random_below(seed, 9), random_below(seed, 5), random_below(seed, 3)}};
    rectangle.row_pitch = region[0] + random_below(seed, 2) * random_below(seed, 9);
    rectangle.slice_pitch = rectangle.row_pitch * (region[1] + random_below(seed, 2) * 3);
    return rectangle;
}

static void model_copy(unsigned char *target, const struct rectangle *to,
                       const unsigned char *source, const struct rectangle *from,
                       const size_t region[3])
{
    for (size_t i = 0; i < volume(region); i++)
        target[offset_of(to, region, i)] = source[offset_of(from, region, i)];
}

static void assert_holds(cl_mem buffer, const void *expected, size_t size)
{
    read_buffer(buffer, size, seen);
    assert_int_equal(memcmp(seen, expected, size), 0);
}

static void rectangles_are_written_and_read_exactly(void **state)
{
    (void)state;
    uint64_t seed = 1;
    random_fill(&seed, host, LARGE);
    for (int round = 0; round < 40; round++) {
        size_t region[] = {1 + random_below(&seed, 1500), 1 + random_below(&seed, 100),
                           1 + random_below(&seed, 4)};
        struct rectangle inner = random_rectangle(&seed, region),
                         outer = random_rectangle(&seed, region);
        size_t size = offset_of(&inner, region, volume(region) - 1) + 1;
        cl_mem buffer = create_guarded_buffer(size, NULL);
        assert_success(clEnqueueWriteBufferRect(
            session.queue, buffer, CL_FALSE, inner.origin, outer.origin, region, inner.row_pitch,
            inner.slice_pitch, outer.row_pitch, outer.slice_pitch, host, 0, NULL, NULL));
        memset(model, 0, LARGE);
        model_copy(model, &inner, host, &outer, region);
        assert_holds(buffer, model, size);

        memset(model, 0, LARGE);
        memset(seen, 0, LARGE);
        model_copy(model, &outer, host, &outer, region);
        assert_success(clEnqueueReadBufferRect(
            session.queue, buffer, CL_TRUE, inner.origin, outer.origin, region, inner.row_pitch,
            inner.slice_pitch, outer.row_pitch, outer.slice_pitch, seen, 0, NULL, NULL));
        assert_int_equal(memcmp(seen, model, LARGE), 0);

        inner.origin[0]++;
        assert_status(clEnqueueReadBufferRect(session.queue, buffer, CL_TRUE, inner.origin,
                                              outer.origin, region, inner.row_pitch,
                                              inner.slice_pitch, 0, 0, seen, 0, NULL, NULL),
                      CL_INVALID_VALUE);
        assert_success(clReleaseMemObject(buffer));
    }
}

static bool model_overlaps(const struct rectangle *one, const struct rectangle *other,
                           const size_t region[3])
{
    for (size_t i = 0; i < volume(region); i++)
        for (size_t j = 0; j < volume(region); j++)
            if (offset_of(one, region, i) == offset_of(other, region, j))
                return true;
    return false;
}

static void a_copy_within_a_buffer_is_refused_just_when_bytes_overlap(void **state)
{
    (void)state;
    enum { SIZE = 1024, ROUNDS = 2000 };
    uint64_t seed = 2;
    int refusals = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t region[] = {1 + random_below(&seed, 4), 1 + random_below(&seed, 4),
                           1 + random_below(&seed, 3)};
        struct rectangle from = random_rectangle(&seed, region),
                         to = random_rectangle(&seed, region);
        to.row_pitch = from.row_pitch, to.slice_pitch = from.slice_pitch;
        random_fill(&seed, model, SIZE);
        cl_mem buffer = create_buffer(SIZE, model);
        bool overlaps = model_overlaps(&from, &to, region);
        assert_status(clEnqueueCopyBufferRect(session.queue, buffer, buffer, from.origin, to.origin,
                                              region, from.row_pitch, from.slice_pitch,
                                              to.row_pitch, to.slice_pitch, 0, NULL, NULL),
                      overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
        if (!overlaps)
            model_copy(model, &to, model, &from, region);
        assert_holds(buffer, model, SIZE);
        assert_success(clReleaseMemObject(buffer));
        refusals += overlaps;
    }
    assert_in_range(refusals, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

static void fills_of_every_pattern_size_touch_only_their_range(void **state)
{
    (void)state;
    uint64_t seed = 3;
    random_fill(&seed, model, LARGE);
    cl_mem buffer = create_guarded_buffer(LARGE, model);
    for (size_t round = 0; round < 48; round++) {
        unsigned char pattern[128];
        size_t pattern_size = (size_t)1 << round % 8, count = LARGE / pattern_size;
        size_t first = random_below(&seed, count),
               length = random_below(&seed, count - first + 1) >> round / 8 * 3;
        random_fill(&seed, pattern, sizeof pattern);
        if (round % 5 == 0)
            memset(pattern, 7, pattern_size - round % 2);
        assert_success(clEnqueueFillBuffer(session.queue, buffer, pattern, pattern_size,
                                           first * pattern_size, length * pattern_size, 0, NULL,
                                           NULL));
        for (size_t i = first; i < first + length; i++)
            memcpy(model + i * pattern_size, pattern, pattern_size);
        memset(pattern, 0, sizeof pattern);
        assert_holds(buffer, model, LARGE);
    }
    assert_success(clReleaseMemObject(buffer));
}

static void transfers_larger_than_the_cache_are_exact_at_odd_addresses(void **state)
{
    (void)state;
    cl_ulong cache;
    assert_success(clGetDeviceInfo(session.device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache,
                                   &cache, NULL));
    size_t size = cache + (4 << 20) + 384;
    uint64_t seed = 5;
    unsigned char pattern[128], *filled = guarded_allocate(size + 21),
                                *copied = guarded_allocate(size + 7);
    random_fill(&seed, pattern, sizeof pattern);
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_USE_HOST_PTR, size, filled + 1, NULL);
    assert_success(clEnqueueFillBuffer(session.queue, buffer, pattern, sizeof pattern, 0, size, 0,
                                       NULL, NULL));
    read_buffer(buffer, size, copied + 1);
    assert_memory_equal(filled + 1, pattern, sizeof pattern);
    assert_int_equal(memcmp(filled + 1, filled + 1 + sizeof pattern, size - sizeof pattern), 0);
    assert_int_equal(memcmp(filled, copied, size + 7), 0);
    assert_int_equal(filled[0] | filled[size + 1], 0);
    assert_success(clReleaseMemObject(buffer));

    buffer = create_buffer(size, filled + 2);
    memset(filled, 0, size);
    read_buffer(buffer, size, filled);
    assert_int_equal(memcmp(filled, copied + 2, size), 0);
    assert_success(clReleaseMemObject(buffer));
    guarded_free(filled, size + 21);
    guarded_free(copied, size + 7);
}

static void a_waiting_copy_keeps_its_released_source(void **state)
{
    (void)state;
    uint64_t seed = 4;
    random_fill(&seed, model, LARGE);
    cl_mem source = create_guarded_buffer(LARGE, model),
           target = create_guarded_buffer(LARGE - 3, NULL);
    cl_event gate = clCreateUserEvent(session.context, NULL);
    assert_success(
        clEnqueueCopyBuffer(session.queue, source, target, 3, 0, LARGE - 3, 1, &gate, NULL));
    assert_success(clReleaseMemObject(source));
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_holds(target, model + 3, LARGE - 3);
    assert_success(clReleaseEvent(gate));
    assert_success(clReleaseMemObject(target));
}

static void sizes_that_wrap_around_are_refused(void **state)
{
    (void)state;
    const size_t zero[3] = {0}, one[] = {1, 1, 1}, half = SIZE_MAX / 2 + 1;
    cl_command_queue queue = session.queue;
    cl_mem buffer = create_buffer(64, NULL);
    assert_status(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 8, SIZE_MAX - 4, seen, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_message_has("offset 8 and size 18446744073709551611 reach past the buffer's 64 bytes");
    assert_status(clEnqueueCopyBuffer(queue, buffer, buffer, SIZE_MAX, 8, 2, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueFillBuffer(queue, buffer, host, 4, half, half, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueFillBuffer(queue, buffer, host, 3, 0, 6, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueFillBuffer(queue, buffer, host, 4, 2, 4, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, (size_t[]){0, half, 0}, zero, one,
                                          2, 0, 0, 0, seen, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zero, zero, (size_t[]){1, 3, 1},
                                          half, 0, 0, 0, seen, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zero, (size_t[]){0, 0, half}, one,
                                          0, 0, 2, 2, seen, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_success(clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_are_written_and_read_exactly),
        cmocka_unit_test(a_copy_within_a_buffer_is_refused_just_when_bytes_overlap),
        cmocka_unit_test(fills_of_every_pattern_size_touch_only_their_range),
        cmocka_unit_test(transfers_larger_than_the_cache_are_exact_at_odd_addresses),
        cmocka_unit_test(a_waiting_copy_keeps_its_released_source),
        cmocka_unit_test(sizes_that_wrap_around_are_refused),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
