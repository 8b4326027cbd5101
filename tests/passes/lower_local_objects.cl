// RUN: --cpu znver3

// CHECK-NOT: call {{.*}}@weft.local_object
// CHECK: getelementptr {{.*}} ptr addrspace(3) %3, i64 64
// CHECK-NOT: call {{.*}}@weft.local_object
kernel void two_arrays(int i)
{
    local int first[16], second[16];
    second[i] = first[i];
}
