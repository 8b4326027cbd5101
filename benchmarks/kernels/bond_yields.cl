// Yield to maturity and modified duration of coupon bonds, by Newton iteration on the price.
//: global 16384
//: tolerance 1e-3
//: out float 16384
//: out float 16384
//: in float 16384 70 105
//: in float 16384 2 8
//: in int 16384 2 21
//: in int 16384 0 3
float present_value(float y, float coupon, int periods, int per_year, float *slope)
{
    float value = 0, weighted = 0;
    for (int k = 1; k <= periods; ++k) {
        float cash = coupon / per_year + (k == periods ? 100 : 0);
        float discounted = cash * powr(1 + y / per_year, -(float)k);
        value += discounted;
        weighted += discounted * k / per_year;
    }
    *slope = -weighted / (1 + y / per_year);
    return value;
}

__kernel void run(__global float *yield, __global float *duration, __global const float *price,
                  __global const float *coupon, __global const int *years, __global const int *frequency)
{
    int b = get_global_id(0);
    int per_year = 1 << frequency[b];
    float y = coupon[b] / price[b], slope, value;
    for (int iteration = 0; iteration < 20; ++iteration) {
        value = present_value(y, coupon[b], years[b] * per_year, per_year, &slope);
        float change = (value - price[b]) / slope;
        y -= change;
        if (fabs(change) < 1e-5f) break;
    }
    yield[b] = y;
    duration[b] = -slope / value;
}
