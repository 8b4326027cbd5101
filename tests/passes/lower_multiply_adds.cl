// The CPU alone decides between one rounding and two.
// RUN: --cpu znver3
// RUN-UNFUSED: --cpu x86-64-v2

// CHECK: call float @llvm.fma.f32(
// UNFUSED: fmul float
// UNFUSED-NEXT: fadd float
kernel void step(global float *y, float a, float b) { *y = *y * a + b; }
