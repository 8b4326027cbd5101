kernel void straight(global float *out, global const float *in)
{
    size_t i = get_global_id(0);
    out[i] = in[i] * FACTOR;
}

float settle(float x)
{
    while (x > 1)
        x = sqrt(x) - 0.5f;
    return x;
}

kernel void tangled(global float *out, global const float *in, global const int *index)
{
    size_t i = get_global_id(0);
    float x = in[index[i]];
    x = settle(x);
    if (x > 0.5f)
        out[i] = x;
}

kernel void shared(global float *out, global const float *in, local float *tile, int rounds, int last)
{
    float sum = in[get_global_id(0)];
    for (int round = 0; round < rounds; round++) {
        tile[get_local_id(0)] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[last - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
