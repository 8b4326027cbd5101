// A debugger sees variables only in unoptimized code.
// RUN: --cpu znver3 --flags debug,unoptimized
// RUN-OPTIMIZED: --cpu znver3 --flags debug

// CHECK: call void {{.*}}@weft.mark(ptr %
// OPTIMIZED-NOT: @weft.mark
kernel void twice(global int *out)
{
    int old = *out;
    *out = 2 * old;
}
