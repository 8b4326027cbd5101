// RUN: --cpu znver3
// RUN-UNOPTIMIZED: --cpu znver3 --flags unoptimized

// CHECK: shl i32 %{{.*}}, 3
// UNOPTIMIZED: mul i32 %{{.*}}, 8
kernel void scale(global uint *out) { *out *= 8; }
