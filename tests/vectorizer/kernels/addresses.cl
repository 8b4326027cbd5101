/* A vector access touches what its work-items touch and nothing else. */

/* The last work-item reads the input's last element at each stride. */
TRAP(strided_loads_at_the_end)
{
    int back = get_global_size(0) - 1 - get_global_id(0), last = n - 1;
    out[back] = in[last - back] + in[last - 2 * back] + in[last - 3 * back] + in[last - 4 * back] +
                in[last - 8 * back] + ((global const uchar *)in)[4 * n - 1 - 3 * back];
}

/* The elements are aligned, and a vector of them is not. */
TRAP(misaligned_vectors)
{
    size_t i = get_global_id(0);
    ((global ushort *)out)[i + 1] = ((global const uchar *)in)[i + 3] + in[i + 1];
}

TRAP(gathers_of_the_last_bytes)
{
    int i = get_global_id(0);
    out[i] = ((global const uchar *)in)[4 * n - 1 - in[i] % 5] +
             ((global const ushort *)in)[i % 2 ? 2 * n - 1 - in[i] % 3 : in[i] % 3];
}

/* Other work-items write some of the gaps. */
TRAP(stores_leave_gaps)
{
    int i = get_global_id(0), count = get_global_size(0);
    out[4 * i] = i;
    out[4 * i + 2] = in[i];
    out[4 * (count - 1 - i) + 1]++;
    if (in[i] % 3)
        out[n - count + i] = 5;
    if (in[i] % 2)
        ((global uchar *)out)[2048 + i] = 6;
}

/* Accesses may pass those to other fields of their record, and no others. */
TRAP(records_updated_in_place)
{
    global uint *words = out + 8 * get_global_id(0);
    global uchar *bytes = (global uchar *)(words + 6);
    for (int k = 0; k < 3; k++)
        words[k] ^= in[k] + k;
    words[3] = in[3];
    bytes[-10] += 3;
    words[4] += words[3];
    words[7] = in[4];
    uchar first = bytes[1];
    words[5] = first;
    words[6] = first + bytes[4];
}

TRAP(records_under_a_mask)
{
    int i = get_global_id(0);
    global ushort *halves = (global ushort *)out + 5 * i;
    if (in[i] & 4) {
        halves[0] = in[3 * i] + in[3 * i + 2];
        halves[3] = in[3 * i + 1];
    }
}

/* Four bytes of each record may move as one word, and the fifth of six may not. */
TRAP(records_of_bytes)
{
    int i = get_global_id(0), start = 4 * n + 1 - 6 * (int)get_global_size(0);
    global const uchar *source = (global const uchar *)in + start + 6 * i;
    global uchar *target = (global uchar *)out + start + 6 * i;
    if (i > 64 && in[i] % 4 == 0)
        return;
    uchar a = source[0], b = source[1], c = source[2], d = source[3], e = source[4];
    target[0] = b;
    target[1] = a + e;
    target[2] = d;
    target[3] = c;
    target[4] = a ^ d;
}

TRAP(vectors_of_three)
{
    size_t i = get_global_id(0), start = n - 3 * get_global_size(0);
    uint3 packed = vload3(i, in + start), padded = ((global const uint3 *)in)[i];
    packed.x += padded.z;
    packed.z ^= padded.y;
    if (i < 32 || i % 7)
        vstore3(packed, i, out + start);
}

/* The first lane is off, and its index has wrapped around. */
TRAP(index_before_the_start)
{
    uint i = get_global_id(0), moved = i - n / 100;
    if (i > 0)
        out[i - 1] = in[i - 1];
    if (moved < 500)
        out[500 + i] = in[moved];
}

TRAP(indices_that_wrap)
{
    uint i = get_global_id(0), turn = n / 5;
    out[i] = in[(uchar)(i + turn)] + 3 * in[200 + (char)(uchar)(i + 100)] +
             5 * in[16 + ((int)((i + turn) << 27) >> 27)] + 7 * in[(ushort)(i - 9) >> 6];
}

TRAP(indices_made_of_bits)
{
    uint i = get_global_id(0) + n / 300;
    out[i] = in[i | 6] + 3 * in[4 * i | 2] + 5 * in[i ^ n / 16] + 7 * in[i & 63] + in[i & ~63U];
}

TRAP(quotients_and_remainders)
{
    int i = get_global_id(0), width = n / 27, j = i - 70;
    out[i] = in[i / width] + 3 * in[i % width] + 5 * in[100 + j % width] + 7 * in[9 + j / 64];
}

/* A tile that finds its index clamped may not start again, since it has added already. */
TRAP(clamp_after_an_effect)
{
    int i = get_global_id(0);
    out[i] += in[clamp(i - 3, 0, n / 8)];
    out[i] *= in[clamp(i + 5, 40, n / 5)];
    if (i < n / 6)
        out[i]++;
}

TRAP(gathers_past_2_gib)
{
    int i = get_global_id(0), word = (int)(in[i] % 1000) + (i % 4 ? FAR_WORD : 0);
    out[i] = far[word] + ((global uchar *)far)[4U * word + 1] + far[FAR_WORD + i];
}

/* The low halves of the ids wrap around, or change sign, in the middle of the range. */
TRAP(huge_ids)
{
    size_t id = get_global_id(0), i = id - get_global_offset(0);
    out[i] = in[(uint)id % 1024] + (uint)(id >> 31) + (uint)((long)(int)id >> 40) +
             ((uint)id < 20 ? in[(uint)id] : 0);
}

TRAP(ids_in_three_dimensions)
{
    size_t place = 0;
    uint digits = 0;
    for (uint d = 3; d-- > 0;) {
        place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);
        digits = (digits * 16 + get_local_id(d)) * 4 + get_group_id(d) + get_local_size(d);
    }
    out[place] += digits + in[get_global_id(1)];
}

/* With one buffer for both arguments, each load sees the store before it. */
TRAP(arguments_that_alias)
{
    size_t i = 4 * get_global_id(0);
    out[i + 1] = in[i] + 1;
    out[i + 2] = in[i + 1] * 3;
    for (int k = 0; k < n / 300; k++)
        out[i + 3] = in[i + 3] * 5 + in[i + 2];
}

TRAP(pointers_of_two_shapes_compared)
{
    int i = get_global_id(0);
    global uint *own = out + i, *other = out + in[i] % n;
    *own += (own < other) + 2 * (own == other) + 4 * (uint)(other - own);
}

#define EACH_COMPONENT(statement)                                                                  \
    for (int c = 0; c < 4; c++)                                                                    \
    statement

/* Components may stay in the order of memory, under every form of access. */
TRAP(components_treated_alike)
{
    int i = get_global_id(0);
    uint sum[4] = {1, 2, 3, 4}, own = in[i], loaded[4];
    for (int k = 0; k < n / 400; k++) {
        EACH_COMPONENT(loaded[c] = in[4 * (i + 7 * k) + c]);
        EACH_COMPONENT(sum[c] = sum[c] * 5 + loaded[c] * in[k]);
    }
    EACH_COMPONENT(loaded[c] = in[own % 200 * 4 + c]);
    EACH_COMPONENT(sum[c] ^= loaded[c] * own);
    if (own & 3)
        EACH_COMPONENT(out[4 * i + c] = sum[c]);
    EACH_COMPONENT(loaded[c] = in[4 * clamp(i - 3, 0, n / 20) + c]);
    EACH_COMPONENT(out[512 + 4 * (i ^ 5) + c] = loaded[c] * (c * 2 + 11));
}

TRAP(components_treated_almost_alike)
{
    int i = get_global_id(0);
    uint loaded[4];
    EACH_COMPONENT(loaded[c] = in[4 * i + c] * 7);
    EACH_COMPONENT(out[4 * i + c] = loaded[c] + loaded[0]);
    EACH_COMPONENT(loaded[c] = in[4 * i + 400 + c] * 7);
    for (uint k = 0; k < in[i] % 3; k++)
        EACH_COMPONENT(loaded[c] *= loaded[c]);
    EACH_COMPONENT(out[512 + 4 * i + c] = loaded[c]);
}

/* The addresses of the fields are shared with those in the loop, which lanes leave at different
 * times. */
TRAP(record_stored_after_a_ragged_loop)
{
    int i = get_global_id(0), j = i;
    uint sum[4] = {in[i], 1, 2, 3};
    do
        EACH_COMPONENT(sum[c] += out[4 * j + c]);
    while ((j += n / 11) < n / 4);
    EACH_COMPONENT(out[4 * i + c] = sum[c]);
}

#define COPY_RECORD(type, fields, start, from, to)                                                 \
    do {                                                                                           \
        type record[fields];                                                                       \
        for (int c = 0; c < (fields); c++)                                                         \
            record[c] = ((global const type *)in)[(fields) * (from) + c];                          \
        for (int c = 0; c < (fields); c++)                                                         \
            ((global type *)(out + (start)))[(fields) * (to) + c] = record[c] * 7;                 \
    } while (0)

/* Lane by lane, such records would be padded or widened. */
TRAP(odd_records_treated_alike)
{
    int i = get_global_id(0), clamped = clamp(i - 3, 0, n / 20);
    out[i] += 1;
    COPY_RECORD(uint, 3, 100, clamped, i);
    COPY_RECORD(uchar, 2, 400, clamped, i);
    if (in[i] & 1) {
        COPY_RECORD(uint, 3, 500, i, i);
        COPY_RECORD(uchar, 3, 800, i, i);
    }
}

/* Only the second division may trap, and so gets a mask. */
TRAP(components_divided_under_a_mask)
{
    int i = get_global_id(0);
    global const ulong *from = (global const ulong *)in;
    global ulong *to = (global ulong *)out;
    if (from[i] / n & 1) {
        ulong first = from[2 * i], second = from[2 * i + 1];
        to[2 * i] = first / 3;
        to[2 * i + 1] = second / n;
    }
}
