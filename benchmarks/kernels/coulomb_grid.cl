// The electrostatic potential on a lattice, two points a work-item, with fast math.
// flops: 16*128*256*256
//: global 128 256
//: local 16 8
//: options -cl-fast-relaxed-math
//: tolerance 2e-3
//: out float 256*256
//: in float 4*256 1 25
//: value int 256
//: value float 0.1
__kernel void run(__global float *grid, __constant float4 *atoms, int natoms, float spacing)
{
    unsigned int half_width = get_global_size(0);
    unsigned int ix = get_global_id(0), iy = get_global_id(1);
    float x1 = spacing * ix, x2 = spacing * (ix + half_width), y = spacing * iy;

    float e1 = 0.0f, e2 = 0.0f;
    for (int n = 0; n < natoms; n++) {
        float dy = y - atoms[n].y;
        float dyz2 = dy * dy + atoms[n].z * atoms[n].z;
        float dx1 = x1 - atoms[n].x, dx2 = x2 - atoms[n].x;
        e1 += atoms[n].w * native_rsqrt(dx1 * dx1 + dyz2);
        e2 += atoms[n].w * native_rsqrt(dx2 * dx2 + dyz2);
    }
    grid[2 * half_width * iy + ix] = e1;
    grid[2 * half_width * iy + ix + half_width] = e2;
}
