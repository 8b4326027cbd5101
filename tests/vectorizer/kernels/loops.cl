/* Each work-item keeps its own way through loops and jumps. */

TRAP(uniform_until_the_exit)
{
    int i = get_global_id(0), rounds = 0;
    global const uint *next = in;
    uint word;
    do {
        word = *next++;
        rounds++;
    } while (word % 16 != (uint)i % 16 && rounds < n / 32);
    out[i] = word + 3 * *next + in[rounds + i];
}

TRAP(exits_from_several_levels)
{
    int i = get_global_id(0), row, column = 0;
    uint x = in[i];
    for (row = 0; row < n / 200; row++) {
        for (column = 0; column < n / 150; column++) {
            x = x * 33 + in[row * 8 + column];
            if (x % 29 == 0)
                goto found;
            if (x % 31 == 0)
                return;
            if (x % 7 == 0 || column > row + 2)
                break;
        }
        x += column;
    }
found:
    out[i] = x + 100 * row + column;
}

TRAP(switch_in_a_loop_with_two_entries)
{
    int i = get_global_id(0), rounds = 0;
    uint x = in[i];
    if (x & 64)
        goto second;
first:
    x = x * 9 + 1;
second:
    switch (x % 11) {
    case 0:
    case 7:
        x >>= 1;
        __attribute__((fallthrough));
    case 2:
        x += in[rounds];
        break;
    case 3:
        goto first;
    case 9:
        rounds += 5;
        break;
    default:
        x ^= x >> 7;
    }
    if (++rounds < 12)
        goto first;
    out[i] = x + rounds;
}

/* The last row ends the input, and a row's length is not a multiple of any vector's. */
TRAP(walks_along_rows)
{
    int i = get_global_id(0), length = n / 53, first = n - length * (int)get_global_size(0);
    uint sum = 0;
    for (int k = 0; k < length; k++)
        sum = sum * 3 + in[first + i * length + k];
    out[i] = sum;
}

TRAP(steps_of_the_whole_range)
{
    for (int i = get_global_id(0); i < n - 3; i += get_global_size(0))
        out[i] += in[i + 3];
}

#define FOR_SUMS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13)
#define START_SUM(k) uint sum##k = in[i] + k;
#define ADD_TO_SUM(k) sum##k = (sum##k ^ word) + k;
#define FOLD_SUM(k) total = total * 3 + sum##k;

TRAP(more_sums_than_registers)
{
    uint i = get_global_id(0), total = 0;
    FOR_SUMS(START_SUM)
    for (int round = 0; round < n / 100; round++) {
        uint word = in[round];
        FOR_SUMS(ADD_TO_SUM)
    }
    FOR_SUMS(FOLD_SUM)
    out[i] = total;
}

/* No word of the input is below 2. */
TRAP(endless_loop_that_nobody_enters)
{
    local uint firsts[16];
    int i = get_global_id(0), me = get_local_id(0);
    if (me % 5 == 0) {
        if (in[i] < 2)
            while (true)
                continue;
        firsts[me / 5] = in[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = firsts[me / 5] + me;
}

#define FORK(k)                                                                                    \
    if (x >> (k) % 19 & 1)                                                                         \
        x = x * 5 + in[k];
#define STAGE(k)                                                                                   \
    FORK(k) FORK(k + 20) FORK(k + 40) if (in[k] % 4) barrier(CLK_LOCAL_MEM_FENCE);
#define STAGES(k) STAGE(k) STAGE(k + 1) STAGE(k + 2) STAGE(k + 3)

/* This has 2^64 paths, and too many ways between its barriers to make a region of each. */
TRAP(many_branches_and_barriers)
{
    uint x = in[get_global_id(0)];
    STAGES(0) STAGES(4) STAGES(8) STAGES(12)
    out[get_global_id(0)] = x;
}

/* The bounds fall inside a tile, before the first round of some lanes, and near the type's end. */
TRAP(rounds_that_differ_in_one_tile)
{
    int i = get_global_id(0), size = get_global_size(0);
    for (int j = i; j <= n - 203; j += size)
        out[i] += in[j];
    for (long j = i; j < n / 13; j += size)
        out[i] ^= in[j] >> 3;
    for (int j = n - 1 - i; j > 340; j -= size)
        out[i] += 3 * in[j];
    for (uint j = 0xfffffc00U + i; j < 0xfffffa77U + n; j += size)
        out[i] += j;
    for (int j = i - 300; j < n / 30; j += size)
        out[i] -= in[j + 300];
}

TRAP(rounds_that_read_earlier_stores)
{
    int i = get_global_id(0);
    for (int j = 1; j < n / 256; j++)
        out[j * 64 + i] = out[(j - 1) * 64 + i] * 3 + in[j * 64 + i];
    for (int j = 5; j < n / 128; j++) {
        uint last = out[(j - 1) * 64 + i];
        if (in[j * 64 + i] & 1)
            out[j * 64 + i] = last + 1;
    }
    for (int j = 9; j < n / 64; j++) {
        out[j * 64 + i] = out[(j - 1) * 64 + i] + j;
        out[(8 + in[j] % 8) * 64 + i] = j;
    }
}

/* For groups of one work-item. Only the first two loops have independent rounds. */
TRAP(rounds_of_a_lone_work_item)
{
    int group = get_group_id(0), count = n / 25 + 13 * group;
    global uint *own = out + 256 * group, *place = own + 200;
    own[0] += in[group];
    uint last = own[255];
    for (int j = 0; j < count; j++) {
        uint x = in[j] + last;
        for (uint k = 0; k < x % 5; k++)
            x = 3 * x + in[k + j];
        own[j] += x;
    }
    own[1] ^= own[count - 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int j = count; j > 3; j -= 3, place -= 2)
        if (in[j] & 1) {
            place[0] += place[1];
            place[1] = j;
        }
    for (int j = 0; j < count; j++)
        if (in[j] & 6)
            own[j + 2] += own[j];
    for (int j = 0; j < count; j++)
        if (in[j] & 6)
            own[in[j] % 8] += j;
    own[2] += own[200] + own[199];
}

#ifdef __OPENCL_VERSION__
#define GROUP_COUNT get_num_groups
#else
#define GROUP_COUNT get_global_size
#endif

TRAP(many_groups_of_one)
{
    int x = get_group_id(0), y = get_group_id(1), i = y * get_global_size(0) + x;
    out[i] += in[i] + get_local_id(0) + 3 * get_local_size(0) + 5 * GROUP_COUNT(1);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] ^= get_global_id(0) * 7 + get_global_id(1) + get_local_id(1);
}

/* After a store nothing bails out. Lanes leave in different rounds, by other exits, and while the
 * first lane's counter, which is off, has wrapped around. */
TRAP(wide_counters_leave_apart)
{
    ulong i = get_global_id(0), j;
    uint x = out[i] = in[i] + out[i];
    for (j = i; j < (ulong)n - 11; j += 16)
        x = 3 * x + in[j];
    x += j;
    for (j = i - 5; j < (ulong)n / 3; j += 7) {
        if (in[j] % 13 == 0)
            break;
        x ^= in[j];
    }
    x += j;
    for (long k = (long)i + 90; k > n / 20; k -= 3)
        x += k;
    for (j = -i - 40; j > 100; j += 9)
        x++;
    out[i] = x;
}

/* That the loop never runs shows only once the vector is split. */
TRAP(lone_work_item_skips_its_loop)
{
    typedef uint four __attribute__((vector_size(16)));
    four v = {n, 1, in[0], in[1]};
    v = v * v + v;
    v = v * v + v;
    if (v[1] != 6)
        for (int j = 0; j < n; j++)
            if (in[j] & 1)
                out[j] = j;
    out[get_group_id(0)] += v[0] + v[2] + v[3];
}

/* Stirs `x` in a loop of its own length. */
#define RAGGED_WORK(x, j)                                                                          \
    uint x = in[j];                                                                                \
    for (uint k = 0; k < x % 5; k++)                                                               \
        x = 3 * x + in[k + (j)];

TRAP(count_sets_length_and_step_of_later_loops)
{
    uint count = 0, sum = 0;
    for (int j = 0; j < 100; j++) {
        RAGGED_WORK(x, j)
        count += x & 1;
    }
    for (uint j = 0; j < count; j++) {
        RAGGED_WORK(x, j)
        out[j] = x;
    }
    for (int j = 100; j < 200; j++, sum += count) {
        RAGGED_WORK(x, j)
        out[j] = x + sum;
    }
}

TRAP(update_between_two_equal_tests)
{
    uint hash = 1;
    for (int j = 0; j < 100; j++) {
        RAGGED_WORK(x, j)
        if (x & 1)
            out[2 * j] = x;
        hash = 3 * hash + x;
        if (x & 1)
            out[2 * j + 1] = in[j + 300];
    }
    out[999] = hash;
}

TRAP(few_neighbours_and_steps_of_the_ids)
{
    int id = get_global_id(0);
    uint by_global_id = 0, by_local_id = 0;
    for (int i = 4 * id; i < min(4 * id + 4, n - 30); i++) {
        uint sum = 0;
        for (int k = 0; k < n / 64; k++)
            sum += in[i + k];
        out[i] = sum + (by_global_id ^ by_local_id << 12);
        by_global_id += id;
        by_local_id += get_local_id(0);
    }
}

__attribute__((const)) static float cubic_from(uint first, float x)
{
    const float factors[] = {1, 2, 3, 4, 5, 6, 7, 9};
    return ((factors[first] * x + factors[first + 1]) * x + factors[first + 2]) * x +
           factors[first + 3];
}

TRAP(const_function_that_is_never_reached)
{
    uint first = n * 1000000;
    float sum = 1;
    for (int j = 0; j < n / 100; j++)
        if (first < 5)
            sum += cubic_from(first, get_local_id(0)) * in[j];
    out[get_global_id(0)] = sum;
}
