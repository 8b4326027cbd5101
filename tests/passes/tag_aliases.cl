// Buffers that cannot meet get different scopes.
// RUN: --cpu znver3
// RUN-OVERLAPPING: --cpu znver3 --flags overlapping

// CHECK: load float, {{.*}} !alias.scope [[IN:![0-9]+]],
// CHECK-NOT: !alias.scope [[IN]],
// CHECK: store float
// CHECK-NOT: !alias.scope [[IN]],
// CHECK: !noalias
// OVERLAPPING: load float, {{.*}} !alias.scope [[BOTH:![0-9]+]],
// OVERLAPPING: store float {{.*}} !alias.scope [[BOTH]],
kernel void copy(global float *out, global float *in) { *out = *in; }
