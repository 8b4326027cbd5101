// The upper triangle of a covariance matrix, summed in the output.
//: global 256 256
//: local 32 8
//: out float 256*256
//: in float 512*256 -1 1
//: value int 256
//: value int 512
//: tolerance 1e-3
kernel void run(global float *result, global float *data, int features, int samples)
{
    int j = get_global_id(0), i = get_global_id(1);
    if (i < features && j < features && j >= i) {
        result[i * features + j] = 0;
        for (int k = 0; k < samples; k++)
            result[i * features + j] += data[k * features + i] * data[k * features + j];
    }
}
