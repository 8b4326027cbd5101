// Only the driver has a place for sources (tests/product/debugger_test.sh). Without one, a file
// keeps its name.
// RUN: --cpu znver3 --flags debug --until report_code

// CHECK: !DIFile(filename: "<source>", directory: ""
kernel void fill(global int *out) { *out = 7; }
