// RUN: --cpu znver3 --local 16,16

#define SUM_OF_TILES(barrier_or_not)                                                               \
    local float tile[256];                                                                         \
    int x = get_local_id(0), y = get_local_id(1);                                                  \
    float sum = 0;                                                                                 \
    for (int k = 0; k < n; k += 16) {                                                              \
        tile[16 * y + x] = in[(k + y) * n + x];                                                    \
        barrier_or_not;                                                                            \
        sum += tile[16 * x + y];                                                                   \
        barrier_or_not;                                                                            \
    }                                                                                              \
    out[16 * y + x] = sum;

// CHECK-LABEL: ; kernel with_barriers
// CHECK: call void @__weft_barrier
// CHECK: call void @llvm.prefetch.p1({{.*}}, i32 0, i32 2, i32 1)
kernel void with_barriers(global float *out, global float *in, int n)
{
    SUM_OF_TILES(barrier(CLK_LOCAL_MEM_FENCE))
}

// CHECK-LABEL: ; kernel without
// CHECK-NOT: @llvm.prefetch
kernel void without(global float *out, global float *in, int n)
{
    SUM_OF_TILES()
}

// CHECK-LABEL: ; kernel many_among_arithmetic
// CHECK-NOT: @llvm.prefetch
kernel void many_among_arithmetic(global float *out, global float *in, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k += 16) {
#pragma unroll
        for (int j = 0; j < 16; j++)
            sum += in[(k + j) * n + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_local_id(0)] = sum;
}
