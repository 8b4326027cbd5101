// The library's questions about the variant and the CPU get their answers.
// RUN: --cpu znver3 --sub-group 8 -- -cl-std=CL3.0

// CHECK-NOT: call {{.*}}@__weft_sub_group_size
// CHECK: call {{.*}}@__weft_local_id
// CHECK-NOT: call {{.*}}@__weft_sub_group_size
kernel void lane(global uint *out) { *out = get_sub_group_local_id(); }
