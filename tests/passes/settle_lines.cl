// Lines that only served the notes are dropped. Under -g the work-group function gets them too.
// RUN: --cpu znver3 --flags explain
// RUN-DEBUG: --cpu znver3 --flags debug

// DEBUG: define {{.*}} @kernel.fill({{.*}} !dbg !{{[0-9]+}} {
// CHECK-NOT: !dbg
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
