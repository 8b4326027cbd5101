// An array that cannot be interleaved gets its 256 bytes in one piece of the arena, %4.
// RUN: --cpu znver3

// CHECK-NOT: alloca
// CHECK: mul {{.*}}, 256
// CHECK: getelementptr {{.*}} ptr %4,
kernel void escaping(global ulong *out)
{
    int a[64];
    *out = (ulong)a;
}
