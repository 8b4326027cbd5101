// A padded 3x3 convolution with bias and ReLU, as a tensor compiler emits it: flat and constant.
// flops: 2*9*32*32*56*56
//: global 32*56*56
//: local 64
//: tolerance 1e-4
//: out float 32*56*56
//: in float 32*56*56 -1 1
//: in float 32*32*9 -1 1
//: in float 32 -1 1
__kernel void run(__global float* restrict t3, __global float* restrict t0, __global float* restrict t1, __global float* restrict t2) {
  int v0 = ((((int)get_group_id(0)) * 64) + ((int)get_local_id(0)));
  int v1 = (v0 / 3136);
  int v2 = ((v0 % 3136) / 56);
  int v3 = (v0 % 56);
  float acc[1];
  acc[0] = 0.000000e+00f;
  for (int r0 = 0; r0 < 32; ++r0) {
    for (int r1 = 0; r1 < 3; ++r1) {
      for (int r2 = 0; r2 < 3; ++r2) {
        float v4 = (((((1 <= (v2 + r1)) && ((v2 + r1) < 57)) && (1 <= (v3 + r2))) && ((v3 + r2) < 57)) ? t0[(((((r0 * 3136) + (r1 * 56)) + (v0 % 3136)) + r2) - 57)] : 0.000000e+00f);
        acc[0] = (acc[0] + (v4 * t1[((((v1 * 288) + (r0 * 9)) + (r1 * 3)) + r2)]));
      }
    }
  }
  t3[v0] = max((acc[0] + t2[v1]), 0.000000e+00f);
}
