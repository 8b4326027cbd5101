// RUN: --cpu znver3 --until scalarize_vectors

// CHECK-LABEL: ; kernel long_vectors
// CHECK: fmul float
// CHECK: define
// CHECK: fmul <8 x float>
kernel void long_vectors(global float8 *y) { y[get_global_id(0)] *= 3; }

// CHECK-LABEL: ; kernel short_vectors
// CHECK-NOT: fmul <
kernel void short_vectors(global float4 *y) { y[get_global_id(0)] *= 3; }

// CHECK-LABEL: ; kernel with_barrier
// CHECK-NOT: fmul <
kernel void with_barrier(global float8 *y)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    y[get_global_id(0)] *= 3;
}
