// A matrix of 4-bit blocks times a vector: one group a row, dequantizing, then a tree reduction.
//: global 32*4096
//: local 32
//: tolerance 1e-4
//: out float 4096
//: in uchar 2048*4096 0 256
//: in float 128*4096 0.01 0.1
//: in float 4096 -1 1
//: value int 4096
#define BLOCK_WEIGHTS 32
#define THREADS 32

typedef struct {
    uchar nibbles[BLOCK_WEIGHTS / 2];
} block_4bit;

kernel void run(global float *dst, global const block_4bit *blocks, global const float *scales,
                global const float *x, int ncols)
{
    local float partial[THREADS];
    const int row = get_group_id(0);
    const int tid = get_local_id(0);
    const int blocks_per_row = ncols / BLOCK_WEIGHTS;

    float sum = 0.0f;
    for (int ib = tid; ib < blocks_per_row; ib += THREADS) {
        global const block_4bit *b = &blocks[row * blocks_per_row + ib];
        global const float *xb = x + ib * BLOCK_WEIGHTS;
        float block_sum = 0.0f;
        for (int j = 0; j < BLOCK_WEIGHTS / 2; ++j) {
            const uchar q = b->nibbles[j];
            block_sum += ((q & 0x0F) - 8) * xb[j] + ((q >> 4) - 8) * xb[j + BLOCK_WEIGHTS / 2];
        }
        sum += scales[row * blocks_per_row + ib] * block_sum;
    }

    partial[tid] = sum;
    for (int s = THREADS / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid < s)
            partial[tid] += partial[tid + s];
    }
    if (tid == 0)
        dst[row] = partial[0];
}
