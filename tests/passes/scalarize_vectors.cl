// RUN: --cpu znver3
// RUN-SCALAR: --cpu znver3 --width 1

// CHECK-NOT: {{load|store|fmul|bitcast|uitofp}} {{.*}}<4 x
// CHECK-COUNT-4: fmul float
// CHECK-NOT: {{load|store|fmul|bitcast|uitofp}} {{.*}}<4 x
// SCALAR: fmul <4 x float>
kernel void scale(global float4 *y, global uint *bytes)
{
    y[get_global_id(0)] *= convert_float4(as_uchar4(*bytes + 1));
}
