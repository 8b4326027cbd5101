// Solves many 8x8 linear systems in double precision by elimination with partial pivoting.
//: global 32768
//: local 64
//: tolerance 1e-7
//: mismatches 0.0005
//: out double 8*32768 -1 1
//: in double 64*32768 -1 1
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define N 8
typedef double real;

__kernel void run(__global real *rhs, __global const real *matrices)
{
    const int batch = get_global_size(0), id = get_global_id(0);
    real a[N][N + 1];
    for (int r = 0; r < N; r++) {
        for (int c = 0; c < N; c++) a[r][c] = matrices[(r * N + c) * batch + id];
        a[r][N] = rhs[r * batch + id];
    }
    for (int k = 0; k < N; k++) {
        int pivot = k;
        for (int r = k + 1; r < N; r++)
            if (fabs(a[r][k]) > fabs(a[pivot][k])) pivot = r;
        if (fabs(a[pivot][k]) < 1e-12) return;
        if (pivot != k)
            for (int c = k; c <= N; c++) {
                real t = a[k][c];
                a[k][c] = a[pivot][c];
                a[pivot][c] = t;
            }
        for (int r = k + 1; r < N; r++) {
            real f = a[r][k] / a[k][k];
            for (int c = k + 1; c <= N; c++) a[r][c] -= f * a[k][c];
        }
    }
    for (int r = N - 1; r >= 0; r--) {
        for (int c = r + 1; c < N; c++) a[r][N] -= a[r][c] * a[c][N];
        a[r][N] /= a[r][r];
        rhs[r * batch + id] = a[r][N];
    }
}
