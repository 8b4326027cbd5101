// One D2Q9 lattice Boltzmann step: pull streaming on a periodic grid, then BGK collision.
// bytes: 73*1024*1024
//: global 1024 1024
//: local 128 1
//: tolerance 1e-4
//: out float 9*1024*1024
//: in float 9*1024*1024 0.05 0.15
//: in uchar 1024*1024 0 50
//: value int 1024
//: value int 1024
//: value float 1.7
#define Q 9
__constant int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int opposite[Q] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant float w[Q] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

__kernel void run(__global float *dst, __global const float *src, __global const uchar *material,
                  const int nx, const int ny, const float omega)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int cell = x + y * nx;

    float f[Q];
    for (int q = 0; q < Q; q++) {
        int xs = (x - cx[q] + nx) % nx;
        int ys = (y - cy[q] + ny) % ny;
        f[q] = src[q * nx * ny + ys * nx + xs];
    }

    if (material[cell] == 0) { // a wall bounces everything back
        for (int q = 0; q < Q; q++)
            dst[q * nx * ny + cell] = f[opposite[q]];
        return;
    }

    float rho = 0.f, ux = 0.f, uy = 0.f;
    for (int q = 0; q < Q; q++) {
        rho += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
    }
    ux /= rho;
    uy /= rho;
    for (int q = 0; q < Q; q++) {
        float cu = 3.f * (cx[q] * ux + cy[q] * uy);
        float feq = w[q] * rho * (1.f + cu + 0.5f * cu * cu - 1.5f * (ux * ux + uy * uy));
        dst[q * nx * ny + cell] = f[q] + omega * (feq - f[q]);
    }
}
