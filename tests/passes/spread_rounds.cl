// RUN: --cpu znver3 --local 1

#define FOR_ROWS(total)                                                                            \
    for (int row = 0; row < n; row++) {                                                            \
        float sum = 0;                                                                             \
        for (int k = 0; k < n; k++)                                                                \
            sum += in[k * n + row];                                                                \
        total;                                                                                     \
    }

// CHECK-LABEL: ; kernel independent_rounds
// CHECK: call void @weft.lockstep
// CHECK: add {{.*}}, 32
kernel void independent_rounds(global float *out, global float *in, int n)
{
    FOR_ROWS(out[row] += sum)
}

// CHECK-LABEL: ; kernel reads_the_last_round
// CHECK-NOT: call void @weft.lockstep
kernel void reads_the_last_round(global float *out, global float *in, int n)
{
    FOR_ROWS(out[row + 2] = out[row] + sum)
}

// CHECK-LABEL: ; kernel uses_an_atomic_result
// CHECK-NOT: call void @weft.lockstep
kernel void uses_an_atomic_result(global float *out, global float *in, global int *count, int n)
{
    out += atomic_inc(count);
    FOR_ROWS(out[row] = sum)
}

// CHECK-LABEL: ; kernel keeps_a_sum_in_order
// CHECK: call void @weft.update
kernel void keeps_a_sum_in_order(global float *out, global float *in, int n)
{
    float total = 0;
    FOR_ROWS(if (sum > 0) total += sum)
    *out = total;
}

// CHECK-LABEL: ; kernel stores_a_running_sum
// CHECK-NOT: call void @weft.lockstep
kernel void stores_a_running_sum(global float *out, global float *in, int n)
{
    float total = 0;
    FOR_ROWS(out[row] = total += sum)
}
