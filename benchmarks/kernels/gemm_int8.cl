// A quantized dense layer: int8 dot products along both operands' rows, requantized to int8.
//: global 512 256
//: local 16 4
//: out uchar 256*512
//: in uchar 256*512 0 256
//: in uchar 512*512 0 256
//: in int 512 -5000 5000
//: value int 512
//: value int 512
//: value int 3
__kernel void run(__global char *output, __global const char *input, __global const char *weights,
                  __global const int *bias, const int N, const int K, const int input_zero_point)
{
    const int n = get_global_id(0);
    const int m = get_global_id(1);

    int acc = bias[n];
    for (int k = 0; k < K; k += 4) {
        int4 a = convert_int4(vload4(0, input + m * K + k)) - input_zero_point;
        int4 b = convert_int4(vload4(0, weights + n * K + k));
        acc += a.s0 * b.s0 + a.s1 * b.s1 + a.s2 * b.s2 + a.s3 * b.s3;
    }
    output[m * N + n] = convert_char_sat((acc + 1024) >> 11);
}
