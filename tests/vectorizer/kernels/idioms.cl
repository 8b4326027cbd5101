/* Code that becomes something else altogether: dot products, permutations and offsets. */

#define SIGNED_BYTE(word, i) ((int)(signed char)((word) >> 8 * (i)))
#define UNSIGNED_BYTE(word, i) ((int)((word) >> 8 * (i) & 255))
#define DOT(A, a, B, b) (A(a, 0) * B(b, 0) + A(a, 1) * B(b, 1) + A(a, 2) * B(b, 2) + A(a, 3) * B(b, 3))

/* The extremes come up in every few work-items. */
TRAP(dot_products_of_all_signs)
{
    int i = get_global_id(0);
    uint a = i % 5 ? in[i] : 0x80808080, b = i % 3 ? in[n - 1 - i] : i % 2 ? 0x80808080 : UINT_MAX;
    out[4 * i] = DOT(SIGNED_BYTE, a, SIGNED_BYTE, b);
    out[4 * i + 1] = DOT(UNSIGNED_BYTE, b, UNSIGNED_BYTE, ~a) + in[i];
    out[4 * i + 2] = DOT(SIGNED_BYTE, a + 1, UNSIGNED_BYTE, b);
    out[4 * i + 3] = i + DOT(UNSIGNED_BYTE, b, SIGNED_BYTE, in[7]);
}

TRAP(sums_that_are_nearly_dot_products)
{
    int i = get_global_id(0), sum = 0;
    uint a = in[i], b = in[i + 300];
    global const signed char *shared = (global const signed char *)in;
    for (int k = 0; k < 4; k++)
        sum += SIGNED_BYTE(a, k) * shared[5 * k] + UNSIGNED_BYTE(a, k) * UNSIGNED_BYTE(b, 3 - k);
    out[3 * i] = sum;
    out[3 * i + 1] = SIGNED_BYTE(a, 0) * SIGNED_BYTE(b, 0) + SIGNED_BYTE(a, 1) * SIGNED_BYTE(b, 1) +
                     SIGNED_BYTE(a, 2) * SIGNED_BYTE(b, 2) + UNSIGNED_BYTE(a, 3) * SIGNED_BYTE(b, 3);
    out[3 * i + 2] = DOT(UNSIGNED_BYTE, a >> 4, SIGNED_BYTE, b << 8);
}

CONSTANT uchar letters[] = "the quick brown fox jumps over the lazy dog, and then naps in the sun";
CONSTANT short steps[] = {-7, 900, -12, 16000, 21, -27, 35, 4600, -60, 78, 101};
CONSTANT uint primes[] = {2,  3,  5,  7,  11, 13, 17, 19, 23, 29, 31, 37, 41,
                          43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97};

TRAP(tables_that_end_inside_a_register)
{
    local uint before[3], shared[16];
    int i = get_global_id(0), place = get_local_id(0);
    if (place < 3)
        before[place] = in[place];
    if (place < 16)
        shared[place] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint word = in[i + 1];
    out[i] = letters[word % sizeof letters] + steps[word % 11] + primes[word % 25] +
             primes[17 + word % 8] + shared[word >> 28] + before[word % 3];
    if (word % 64 < 25)
        out[i + 512] = primes[word % 64];
}

/* Idle lanes hold pointers outside the buffer. */
TRAP(pointers_that_walk_buffers)
{
    int i = get_global_id(0);
    global const uint *next = in + in[i] % 1000, *end = next + in[i + 1] % 24;
    uint sum = 0;
    while (next < end)
        next += 1 + (sum += *next) % 2;
    global const uchar *back = (global const uchar *)(i % 3 ? in + sum % 9 : end);
    for (; back >= (global const uchar *)in && sum % 16; back -= 3)
        sum += *back;
    out[i] = sum + (next != end);
}

/* A limit that stands for none, a step that leaves the buffer, and a start that stands for none.
 * Each is just under 4 GiB away, so that its low bits point close by. */
TRAP(pointers_far_past_their_buffer)
{
    uint i = get_global_id(0), huge = (1U << 30) - n / 500, sums[3] = {0};
    global const uint *end = in + 60 + i % 7, *at = in + i % 50;
    for (global const uint *limit = at + huge; at < limit && *at % 7; at++)
        sums[0] += *at % 100;
    for (at = in + 9 + i % 50; at < end && sums[1] < 9999; at += *at % 5 ? 1 : huge)
        sums[1] += 1 + *at % 100;
    at = in + 8;
    if (in[i] % 2)
        at += i % 3 ? i % 50 : huge;
    else if (in[i] % 3)
        at += in[i + 1] % 7;
    for (; at < end; at += 1 + *at % 2)
        sums[2] += *at % 100;
    out[i] = sums[0] + 3 * sums[1] + 5 * sums[2];
}

/* The CPU's estimate may take a subnormal number for zero, which must not make a NaN. */
TRAP(native_roots_of_tiny_numbers)
{
    uint i = get_global_id(0);
    out[i] = native_rsqrt((float)(in[i] % 4) * 0x1p-130F) > 0x1p60F;
}

TRAP(tables_of_bytes_that_change)
{
    local uchar table[200];
    int i = get_global_id(0), me = get_local_id(0);
    table[me] = in[i];
    table[100 + me] = in[i] >> 9;
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar byte = in[i] >> 16;
    for (int round = 0; round < n / 300; round++)
        if (byte < 197)
            byte ^= table[byte + 3];
    out[i] = byte + 256 * table[byte & 63];
}

TRAP(neighbouring_dot_products_of_two_signs)
{
    int i = get_global_id(0);
    uint a[2] = {in[2 * i], in[2 * i + 1]}, b[2] = {in[2 * i + 512], in[2 * i + 513]};
    out[2 * i] = DOT(SIGNED_BYTE, a[0], SIGNED_BYTE, b[0]);
    out[2 * i + 1] = DOT(UNSIGNED_BYTE, a[1], UNSIGNED_BYTE, b[1]);
}
