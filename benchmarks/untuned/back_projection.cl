// Filtered back-projection of a sinogram, with linear interpolation.
//: global 256 256
//: local 16 16
//: out float 256*256
//: in float 90*384 0 1
//: in float 90*2 -0.7 0.7
//: value int 90
//: tolerance 1e-3
kernel void run(global float *slice, global const float *sinogram, constant float2 *turns, int angles)
{
    float2 place = (float2)(get_global_id(0), get_global_id(1)) - 128;
    float sum = 0;
    for (int a = 0; a < angles; a++) {
        float bin = dot(place, turns[a]) + 192, whole = floor(bin);
        if (bin >= 0 && bin < 383)
            sum += mix(sinogram[a * 384 + (int)whole], sinogram[a * 384 + (int)whole + 1], bin - whole);
    }
    slice[get_global_id(1) * 256 + get_global_id(0)] = sum;
}
