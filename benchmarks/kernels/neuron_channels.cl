// Steps of the Hodgkin-Huxley equations, in double precision.
//: global 8192
//: out double 8192*4 0.1 0.5
//: value int 20
//: value double 0.01
//: tolerance 1e-6
typedef struct {
    double voltage, m, h, n;
} neuron;

double relax(double gate, double opening, double closing, double step)
{
    return gate + step * (opening * (1 - gate) - closing * gate);
}

kernel void run(global neuron *neurons, int steps, double step)
{
    neuron c = neurons[get_global_id(0)];
    while (steps--) {
        double v = c.voltage;
        c.m = relax(c.m, 0.1 * (25 - v) / (exp((25 - v) / 10) - 1), 4 * exp(-v / 18), step);
        c.h = relax(c.h, 0.07 * exp(-v / 20), 1 / (exp((30 - v) / 10) + 1), step);
        c.n = relax(c.n, 0.01 * (10.5 - v) / (exp((10.5 - v) / 10) - 1), 0.125 * exp(-v / 80), step);
        c.voltage -= step * (120 * pow(c.m, 3) * c.h * (v - 115) + 36 * pow(c.n, 4) * (v + 12) + 0.3 * (v - 10.6));
    }
    neurons[get_global_id(0)] = c;
}
