// Writable variables get offsets. Constants stay in the code's object.
// RUN: --cpu znver3 -- -cl-std=CL2.0

// CHECK-DAG: call ptr addrspace(1) @weft.variable(i64 0)
// CHECK-DAG: call ptr addrspace(3) @weft.local_object(i64 0)
// CHECK-DAG: call ptr addrspace(3) @weft.local_object(i64 64)
// CHECK-DAG: getelementptr {{.*}} @table
global int total;
constant int table[] = {3, 1, 4};
kernel void variables(int i)
{
    local int flag, row[16];
    total = flag + row[i] + table[i];
}
