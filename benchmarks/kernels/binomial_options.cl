// Binomial option prices: one group an option, folding a shrinking tree in local memory.
//: global 255*512
//: local 255
//: tolerance 2e-3
//: out float 512
//: in float 512 20 40
//: in float 512 20 40
//: in float 512 0.5 3
//: scratch 4*255
//: scratch 4*255
//: value int 254
#define RATE 0.02f
#define VOLATILITY 0.3f

__kernel void run(__global float *price, __global const float *spot, __global const float *strike,
                  __global const float *years, __local float *even, __local float *odd, int numSteps)
{
    unsigned int node = get_local_id(0);
    unsigned int option = get_group_id(0);

    float dt = years[option] / numSteps;
    float jump = VOLATILITY * sqrt(dt);
    float up = exp(jump), down = 1.0f / up, growth = exp(RATE * dt);
    float pUp = (growth - down) / (up - down) / growth;
    float pDown = 1.0f / growth - pUp;

    even[node] = fmax(spot[option] * exp(jump * (2.0f * node - numSteps)) - strike[option], 0.0f);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int width = numSteps; width > 0; width -= 2) {
        if (node < width)
            odd[node] = pUp * even[node + 1] + pDown * even[node];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (node < width - 1)
            even[node] = pUp * odd[node + 1] + pDown * odd[node];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (node == 0)
        price[option] = even[0];
}
