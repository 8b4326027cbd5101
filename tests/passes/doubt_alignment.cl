// RUN: --cpu znver3

// CHECK-LABEL: ; kernel any_byte
// CHECK: store i32 7, {{.*}} align 1
kernel void any_byte(global char *out, int i) { *(global int *)(out + i) = 7; }

// CHECK-LABEL: ; kernel whole_words
// CHECK: store i32 7, {{.*}} align 4
kernel void whole_words(global char *out, int i) { *(global int *)(out + 4 * i) = 7; }
