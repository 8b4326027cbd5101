/* What a work-item skips must have no effect, although its lane goes along. */

/* The product and the conversion are poison in the lanes that fail the first test. */
TRAP(overflow_in_idle_lanes)
{
    int i = get_global_id(0), x = (int)in[i] >> (i < 64 && i % 3 ? 27 : 0);
    if (x < -16 || x > 16)
        return;
    if (x * 120000000 > 500000000)
        out[i] = in[x * 60];
    else
        for (int k = (int)((float)x * 1e8F) / 100000000; k < 3; k++)
            out[i] += k;
}

/* No word of the input is below 2. */
TRAP(uniform_work_with_no_lane_on)
{
    int i = get_global_id(0);
    uint x = in[i];
    if (x < 2) {
        x = in[n];
        out[500] = 1;
        for (int k = 1; k != n; k += n - 1024)
            atomic_inc(&out[n]);
    }
    if (i == 41)
        out[501] = in[n - 1];
    out[i] = x;
}

/* Rows from 8 on would read past the input, and divide by 0. */
TRAP(rows_with_no_lane_on)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_local_size(0);
    if (in[y * width + x] >> y >> 24)
        out[y * width + x] = in[y * 128 + 127] / (uint)(y < 8) + in[y * 128 + x] % (8 - y);
}

/* With AVX-512, each of these could be one instruction. */
TRAP(bits_selected_under_a_mask)
{
    int i = get_global_id(0);
    uint a = in[i], b = in[i + 128], c = in[i + 256], swapped = (b ^ c) & 0x0F0F00F1;
    out[i] = c & 1 ? (a & ~0x1FE00U) | (b & 0x1FE00) : a;
    out[i + 128] = c & 2 ? (a >> 5 << 5) + (b & 31) : a;
    out[i + 256] = b ^ (a & 4 ? swapped : 0);
    out[i + 384] = c ^ (a & 4 ? swapped : 0);
}

/* The dividends are multiples of the divisor, or one short of that, up to the largest. */
TRAP(division_by_a_shared_divisor)
{
    uint i = get_global_id(0), sum = 0;
    for (int k = 0; k < n / 16; k++) {
        uint divisor = in[k] >> k % 32 | 1, near = (in[i] | -(i & 4) << 29) / divisor * divisor - (i & 1);
        ushort small = divisor;
        int negative = -(int)(divisor >> 1) - 2, whole = (int)in[i] / negative * negative;
        sum = sum * 31 + near / divisor + near % divisor + whole / negative +
              (ushort)((ushort)in[i] / small * small - (i & 1)) / small;
    }
    out[i] = sum;
}

/* Dividends at and beside multiples of divisors of every size. */
TRAP(division_of_longs)
{
    uint i = get_global_id(0);
    ulong sum = 0;
    for (int k = 0; k < n / 16; k++) {
        ulong wide = (ulong)in[i] << 32 | in[k], any = (ulong)in[(i + k) % 1024] << 32 | in[1023 - i];
        ulong divisor = (i & 8 ? ~(ulong)0 : any) >> k | 1, top = i & 4 ? ~(ulong)0 : wide;
        ulong near = top / divisor * divisor - (i & 1);
        long negative = -(long)(divisor >> 1) - 2, whole = (long)wide / negative * negative;
        sum = sum * 31 + near / divisor + near % divisor + top % divisor + whole / negative +
              (i & 2 ? -0x7FFFFFFFFFFFFFFFL - 1 : (long)any) % negative + (long)any / (long)(divisor >> 1 | 1);
    }
    out[i] = sum ^ sum >> 32;
}

TRAP(division_never_faults)
{
    int i = get_global_id(0), zero = n - 1024;
    int x = i % 2 ? INT_MIN + zero : (int)in[i], d = (int)(in[i] % 5) - 2;
    if (d != 0 && d != -1)
        out[i] = (uint)(x / d) + (uint)(x % d) + (uint)((long)in[i + 1] * x / d);
    if (zero)
        out[i] /= zero;
    out[i] += zero & UNSPECIFIED(x / d + x % d + in[i] / (uint)d + i / zero + i % 0);
}

TRAP(loads_in_arms_not_taken)
{
    int i = get_global_id(0), k = (int)in[i] >> (i % 2 ? 21 : 1);
    out[i] = (k >= 0 && k < n ? in[k] : 1) + (i < n - 5 ? in[i + 5] : 2) +
             (i > 10 ? in[i - 11] : 3) + (i + 1 < n && in[i + 1] % 2);
}

TRAP(guards_that_subtract_the_id)
{
    int i = get_global_id(0), me = get_local_id(0);
    if (n / 50 - me >= 0 && -i + n / 13 - 1 >= 0)
        out[i] = in[i];
    if (n / 10 + -3 * i > 0)
        out[n - 1 - i] = in[n - 1 - 2 * i];
}

/* Formally a race, but programs set flags this way. */
TRAP(equal_stores_to_one_place)
{
    int i = get_global_id(0);
    uint place = in[i] % 23;
    if (i % 3 == 2)
        out[place] = place + 7;
    if (place == 4)
        out[100] = 9;
    if (i % 16 > 12)
        out[200 + i / 16] = i / 16;
}

TRAP(returns_from_anywhere)
{
    size_t i = get_global_id(0);
    if (in[i] % 7 == 0)
        return;
    out[i]++;
    for (uint k = 0; k < in[i] % 8; k++)
        if (in[k] % 8 == i % 16)
            return;
    out[i] += get_global_size(0);
}

/* Some lanes take the library's cold path for huge arguments, which must leave the others alone. */
TRAP(sine_of_tiny_and_huge)
{
    int i = get_global_id(0);
    float x = (float)(i + 1) * (i % 5 == 0 ? 0x1p70F : i % 5 == 1 ? 0x1p-60F : 0.25F);
    out[i] = (int)(50.5F * sin(x) / (x < 1 ? x : 1));
}

TRAP(bounds_tested_together)
{
    int x = get_global_id(0), y = get_global_id(1);
    uint word = 0;
    word += ((n / 20 - x) | (y - 1) | (x - 3)) >= 0;
    word += 2 * (((x - 70) & (y - 2)) < 0);
    word += 4 * ((uint)(x | y) < 32);
    word += 8 * (max(x, y + n / 25) <= 42);
    word += 16 * (min((uint)x - 9, (uint)y) > 1);
    word += 32 * ((x | y) == 0);
    if (x - 5 >= 0 && n / 11 - x >= 0 && 3 - y >= 0)
        word += in[x];
    out[y * 128 + x] += word;
}

/* A guard fails after a store, which must not then be made twice. */
TRAP(clamp_after_stores)
{
    int i = get_global_id(0);
    out[i] = in[i] + 1;
    out[256 + i] += in[clamp(i + 40, 0, n / 6)];
    out[512 + i] = out[512 + i] * 5 + in[min(i, n / 9)];
    if (i < n / 7)
        out[768 + i] = in[max(i - 3, 0)];
}
