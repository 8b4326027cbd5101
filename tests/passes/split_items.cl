// RUN: --cpu znver3 --local 64

#define FOUR_EACH(statement)                                                                       \
    int id = get_global_id(0);                                                                     \
    for (int i = 4 * id; i < min(4 * id + 4, n); i++) {                                            \
        float sum = 0;                                                                             \
        for (int k = 0; k < n; k++)                                                                \
            sum += in[i + k];                                                                      \
        statement;                                                                                 \
    }

// CHECK-LABEL: ; kernel neighbours
// CHECK: range(i32 0, 256) [[PIECE:%[0-9]+]]
// CHECK: and i32 [[PIECE]], 3
kernel void neighbours(global float *out, global float *in, int n)
{
    FOUR_EACH(out[i] = sum)
}

// CHECK-LABEL: ; kernel rounds_share_a_cell
// CHECK-NOT: range(i32 0, 256)
kernel void rounds_share_a_cell(global float *out, global float *in, int n)
{
    FOUR_EACH(out[id] += sum)
}

// CHECK-LABEL: ; kernel reads_before_the_loop
// CHECK-NOT: range(i32 0, 256)
kernel void reads_before_the_loop(global float *out, global float *in, int n)
{
    float first = out[4 * get_global_id(0)];
    FOUR_EACH(out[i] = sum + first)
}
