// RUN: --cpu znver3

// CHECK-NOT: alloca
// CHECK: store i32 7, ptr addrspace(1)
void set(int *place) { *place = 7; }
kernel void through_a_pointer(global int *out)
{
    int value;
    set(&value);
    *out = value;
}
