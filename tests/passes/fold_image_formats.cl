// The offer is CL_RGBA with CL_FLOAT.
// RUN: --cpu znver3 --offer 0=0x10B510DE --until combine_instructions
// RUN-UNKNOWN: --cpu znver3 --until combine_instructions

// CHECK-NOT: load i32
// CHECK: store i32 4318,
// UNKNOWN: load i32
kernel void type(read_only image2d_t image, global int *out)
{
    *out = get_image_channel_data_type(image);
}
