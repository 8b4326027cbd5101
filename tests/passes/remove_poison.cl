// RUN: --cpu znver3

// CHECK-LABEL: ; kernel conversion
// CHECK: fcmp ogt float {{.*}}, 0xC1E0000000000000
// CHECK: [[CLAMPED:%[0-9]+]] = select i1 {{.*}}, float 0x41DFFFFFE0000000
// CHECK-NEXT: fptosi float [[CLAMPED]] to i32
kernel void conversion(global int *out, float x) { *out = x; }

// CHECK-LABEL: ; kernel product
// CHECK: = mul i32 %{{.*}}, 1103515245
kernel void product(global int *seed) { *seed *= 1103515245; }

// Loops need the promise that an index does not overflow.
// CHECK-LABEL: ; kernel small_factor
// CHECK: = mul nsw i32 %{{.*}}, 12
kernel void small_factor(global int *index) { *index *= 12; }
