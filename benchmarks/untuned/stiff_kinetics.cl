// Robertson's reactions in many cells, by implicit Euler steps with Newton's method.
//: global 16384
//: out double 16384*3
//: in double 16384 0.02 0.06
//: value int 12
//: tolerance 1e-6
kernel void run(global double *amounts, global const double *rates, int steps)
{
    size_t cell = get_global_id(0);
    double k = rates[cell], a = 1, b = 0, step = 1e-4;
    for (int i = 0; i < steps; i++, step *= 1.5) {
        double old_a = a, old_b = b;
        for (int iteration = 0; iteration < 10; iteration++) {
            double c = 1 - a - b, flow = -k * a + 1e4 * b * c;
            double f = a - old_a - step * flow, g = b - old_b + step * (flow + 3e7 * b * b);
            double flow_a = -k - 1e4 * b, flow_b = 1e4 * (c - b);
            double fa = 1 - step * flow_a, fb = -step * flow_b;
            double ga = step * flow_a, gb = 1 + step * (flow_b + 6e7 * b);
            double determinant = fa * gb - fb * ga, change = (fa * g - ga * f) / determinant;
            a -= (gb * f - fb * g) / determinant;
            b -= change;
            if (fabs(change) < 1e-15)
                break;
        }
    }
    vstore3((double3)(a, 1e4 * b, 1e3 * (1 - a - b)), cell, amounts);
}
