// A 2D heat step ported from CUDA: a local tile whose halo is loaded by the edge threads.
// bytes: 12*2048*2048
//: global 2048 2048
//: local 16 16
//: out float 2048*2048
//: in float 2048*2048 300 350
//: in float 2048*2048 0 1
//: value int 2048
//: value int 2048
//: value float 0.2
#define BLOCK 16
#define IDX(r, c) ((r) * cols + (c))

__kernel void run(__global float *next, __global const float *temp, __global const float *power,
                  int rows, int cols, float alpha)
{
    __local float tile[BLOCK + 2][BLOCK + 2];

    int tx = get_local_id(0), ty = get_local_id(1);
    int c = get_group_id(0) * BLOCK + tx;
    int r = get_group_id(1) * BLOCK + ty;

    tile[ty + 1][tx + 1] = temp[IDX(r, c)];
    if (tx == 0)
        tile[ty + 1][0] = temp[IDX(r, c > 0 ? c - 1 : c)];
    if (tx == BLOCK - 1)
        tile[ty + 1][BLOCK + 1] = temp[IDX(r, c < cols - 1 ? c + 1 : c)];
    if (ty == 0)
        tile[0][tx + 1] = temp[IDX(r > 0 ? r - 1 : r, c)];
    if (ty == BLOCK - 1)
        tile[BLOCK + 1][tx + 1] = temp[IDX(r < rows - 1 ? r + 1 : r, c)];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (r < rows && c < cols) {
        float t = tile[ty + 1][tx + 1];
        float around = tile[ty][tx + 1] + tile[ty + 2][tx + 1] + tile[ty + 1][tx] + tile[ty + 1][tx + 2];
        next[IDX(r, c)] = t + alpha * (around - 4.0f * t) + power[IDX(r, c)];
    }
}
