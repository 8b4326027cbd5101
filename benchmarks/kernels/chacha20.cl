// ChaCha20 as portable C: each work-item encrypts one 64-byte block in place.
//: global 131072
//: out uint 16*131072 0 4294967295
//: in uint 16 0 4294967295
typedef uint u32;

#define ROTL32(v, n) (((v) << (n)) | ((v) >> (32 - (n))))

static void quarter_round(u32 *x, int a, int b, int c, int d)
{
    x[a] += x[b]; x[d] = ROTL32(x[d] ^ x[a], 16);
    x[c] += x[d]; x[b] = ROTL32(x[b] ^ x[c], 12);
    x[a] += x[b]; x[d] = ROTL32(x[d] ^ x[a], 8);
    x[c] += x[d]; x[b] = ROTL32(x[b] ^ x[c], 7);
}

__kernel void run(__global u32 *data, __global const u32 *initial)
{
    u32 state[16], x[16];
    int i;

    for (i = 0; i < 16; ++i) state[i] = initial[i];
    state[12] += (u32)get_global_id(0);
    for (i = 0; i < 16; ++i) x[i] = state[i];

    for (i = 20; i > 0; i -= 2) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }

    data += 16 * get_global_id(0);
    for (i = 0; i < 16; ++i) *data++ ^= x[i] + state[i];
}
