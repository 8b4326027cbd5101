// Quantized 3x3 depthwise convolution on channel-last tensors, sixteen channels per item.
//: global 12 112 112
//: out uchar 192*112*112
//: in uchar 192*112*112 0 256
//: in uchar 9*192 0 256
//: in int 192 -2000 2000
//: in int 192 2000000 12000000
//: value int 112
//: value int -3
__kernel void run(__global char16 *output, __global const char16 *input, __global const char16 *filter,
                  __global const int *bias, __global const int *multiplier, int size, int zero_point)
{
    const int c = get_global_id(0), x = get_global_id(1), y = get_global_id(2);
    const int slices = get_global_size(0);
    int16 acc = vload16(c, bias);
    for (int ky = -1; ky <= 1; ky++) {
        if (y + ky < 0 || y + ky >= size) continue;
        for (int kx = -1; kx <= 1; kx++) {
            if (x + kx < 0 || x + kx >= size) continue;
            short16 v = convert_short16(input[((y + ky) * size + x + kx) * slices + c]) - (short)zero_point;
            acc += convert_int16(v * convert_short16(filter[((ky + 1) * 3 + kx + 1) * slices + c]));
        }
    }
    acc = (mul_hi(acc * 2, vload16(c, multiplier)) + 1) >> 1;
    output[(y * size + x) * slices + c] = convert_char16_sat(acc + zero_point);
}
