// RUN: --cpu znver3 --flags checked --width 8

// CHECK-NOT: call {{.*}}@weft.check
// CHECK: call void @report(
// CHECK-NOT: call {{.*}}@weft.check
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }

// RUN-WIDE: --cpu znver3 --flags checked --kernel by_a_wide_index
// WIDE: ; by_a_wide_index: width
// WIDE-NOT: scattered
kernel void by_a_wide_index(global float *out, global const float *in)
{
    size_t i = get_global_id(0);
    out[i] += in[i];
}
