// RUN: --cpu znver3 --width 1
// RUN-WITHOUT: --cpu neoverse-n1 --width 1

// CHECK: call <4 x float> @llvm.x86.sse.rsqrt.ps(
// WITHOUT: call {{.*}}float @llvm.sqrt.f32(
kernel void estimate(global float *y) { *y = native_rsqrt(*y); }
