// The second function of each kernel is the copy that is prepared for widening.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel four_bytes
// CHECK-COUNT-2: define
// CHECK-NOT: load i8
// CHECK: load i32
// CHECK-NOT: store i8
// CHECK: store i32
kernel void four_bytes(global uchar4 *pixels) { pixels[get_global_id(0)] += (uchar)1; }

// The fourth byte is not this kernel's to write.
// CHECK-LABEL: ; kernel three_bytes
// CHECK-COUNT-2: define
// CHECK-COUNT-3: store i8
kernel void three_bytes(global uchar *pixels)
{
    for (int j = 0; j < 3; j++)
        pixels[4 * get_global_id(0) + j] = j;
}
