// RUN: --cpu znver3 --local 16,16
// RUN-ROW: --cpu znver3 --local 256

// CHECK-COUNT-3: call void @__weft_barrier
// ROW-COUNT-2: call void @__weft_barrier
// ROW-NOT: call void @__weft_barrier
kernel void sum_of_tiles(global float *out, global float *in, int n)
{
    local float tile[256];
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int k = 0; k < n; k += 16) {
        tile[16 * y + x] = in[(k + y) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[255 - 16 * y - x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[16 * y + x] = sum;
}
