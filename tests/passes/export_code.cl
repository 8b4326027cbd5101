// The description is the one export. Its second field is the size of local memory.
// RUN: --cpu znver3

// CHECK: @weft_code = constant {{.*}} { ptr @kernel.fill, i64 1024,
// CHECK-NOT: define {{void|i1}}
kernel void fill(int i)
{
    local volatile int row[256];
    row[i] = 7;
}
