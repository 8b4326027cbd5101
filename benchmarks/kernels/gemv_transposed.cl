// A transposed matrix times a vector in double precision: each work-item walks down a column.
// bytes: 8*2000*2048
//: global 2048
//: local 64
//: tolerance 1e-11
//: out double 2000
//: in double 2048*2000 -1 1
//: in double 2048 -1 1
//: value uint 2048
//: value uint 2000
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void run(__global double *y, __global const double *A, __global const double *x,
                  const uint m, const uint lda)
{
    const uint col = get_global_id(0);
    if (col >= lda)
        return;

    double sum = 0.0;
    for (uint row = 0; row < m; ++row)
        sum = fma(A[row * lda + col], x[row], sum);
    y[col] = sum;
}
