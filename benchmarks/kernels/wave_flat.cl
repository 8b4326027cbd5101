// A fourth-order wave equation step in double precision, on a flattened range with / and %.
// bytes: 32*1500*1400
//: global 1500*1400
//: tolerance 1e-12
//: out double 1500*1400 -1 1
//: in double 1500*1400 -1 1
//: in double 1500*1400 0.1 0.3
//: value uint 1500
//: value uint 1400
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void run(global double *u_old, global const double *u, global const double *courant,
                unsigned int width, unsigned int height)
{
    size_t gid = get_global_id(0);
    size_t i = gid % width;
    size_t j = gid / width;
    if (i < 2 || j < 2 || i >= width - 2 || j >= height - 2)
        return;

    double lap = -5.0 * u[j * width + i]
        + 4.0 / 3.0 * (u[j * width + i - 1] + u[j * width + i + 1] + u[(j - 1) * width + i] + u[(j + 1) * width + i])
        - 1.0 / 12.0 * (u[j * width + i - 2] + u[j * width + i + 2] + u[(j - 2) * width + i] + u[(j + 2) * width + i]);
    u_old[gid] = 2.0 * u[gid] - u_old[gid] + courant[gid] * courant[gid] * lap;
}
