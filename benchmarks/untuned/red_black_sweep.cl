// The red half of a sweep of successive over-relaxation, in place.
//: global 512 1022
//: out double 1026*1024 0 1
//: in double 1026*1024 0 1
//: value int 1026
//: value double 1.5
//: tolerance 1e-9
#define AT(x, y) ((y) * pitch + (x))

kernel void run(global double *u, global const double *source, int pitch, double omega)
{
    int y = get_global_id(1) + 1, x = 2 * get_global_id(0) + 1 + (y & 1);
    double around = u[AT(x - 1, y)] + u[AT(x + 1, y)] + u[AT(x, y - 1)] + u[AT(x, y + 1)];
    u[AT(x, y)] += omega * ((around - source[AT(x, y)]) / 4 - u[AT(x, y)]);
}
