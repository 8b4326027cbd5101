// Both kernels may wait, and so are scalar.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel had_vectors
// CHECK: fmul <4 x float>
kernel void had_vectors(global float4 *y, global int *lock)
{
    while (atomic_xchg(lock, 1)) {}
    *y *= 3;
}

// CHECK-LABEL: ; kernel had_none
// CHECK-NOT: fmul <
kernel void had_none(global float *y, global int *lock)
{
    while (atomic_xchg(lock, 1)) {}
    y[0] *= 3, y[1] *= 3, y[2] *= 3, y[3] *= 3;
}
