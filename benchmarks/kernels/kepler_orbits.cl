// Orbital positions in double precision, solving Kepler's equation by Newton iteration.
//: global 131072
//: tolerance 1e-8
//: out double 3*131072
//: in double 5*131072 0.02 0.9
//: value double 3.25
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct { double axis, ecc, incl, node, phase; } Orbit;

double eccentric_anomaly(double mean, double e)
{
    double E = e > 0.8 ? M_PI : mean, step = 1.0;
    int tries = 0;
    while (fabs(step) > 1e-12 && tries++ < 40) {
        step = (E - e * sin(E) - mean) / (1.0 - e * cos(E));
        E -= step;
    }
    return E;
}

__kernel void run(__global double *xyz, __global const Orbit *orbits, double t)
{
    size_t id = get_global_id(0);
    Orbit o = orbits[id];
    double a = 1.0 + o.axis;
    double E = eccentric_anomaly(fmod(7.0 * o.phase + t / sqrt(a * a * a), 2.0 * M_PI), o.ecc);
    double u = a * (cos(E) - o.ecc), v = a * sqrt(1.0 - o.ecc * o.ecc) * sin(E);
    double cn, sn = sincos(o.node, &cn);
    vstore3((double3)(u * cn - v * sn * cos(o.incl), u * sn + v * cn * cos(o.incl), v * sin(o.incl)), id, xyz);
}
