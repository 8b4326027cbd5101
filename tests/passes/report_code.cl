// Only `weft explain` asks for the code (tests/product/explain_test.sh). Otherwise a report has one
// line for each region.
// RUN: --cpu znver3 --width 1 --until report_code

// CHECK: ; fill: scalar, since width 1 was asked for
// CHECK-NEXT: ; ModuleID
// CHECK-NOT: ModuleID
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
