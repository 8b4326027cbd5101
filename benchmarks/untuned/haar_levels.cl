// All levels of a Haar wavelet transform of each group's 512 samples.
//: global 512*1024
//: local 256
//: out float 1024*1024
//: in float 1024*1024 -1 1
//: tolerance 1e-4
kernel void run(global float *out, global const float *in)
{
    local float signal[512];
    uint me = get_local_id(0), start = get_group_id(0) * 512;
    signal[2 * me] = in[start + 2 * me];
    signal[2 * me + 1] = in[start + 2 * me + 1];
    for (uint active = 256; active; active >>= 1) {
        float even = 0, odd = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < active) {
            even = signal[2 * me];
            odd = signal[2 * me + 1];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < active) {
            signal[me] = (even + odd) * M_SQRT1_2_F;
            out[start + active + me] = (even - odd) * M_SQRT1_2_F;
        }
    }
    if (me == 0)
        out[start] = signal[0];
}
