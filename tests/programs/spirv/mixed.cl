/* Built both from source and through SPIR-V, which must give the same results. */
int scramble(int value);

kernel void k(global int *out)
{
    local int shared[64];
    size_t id = get_local_id(0);
    float4 values = (float4)(id, 2, 3, get_group_id(0));
    int steps = 0;
    for (uint n = get_global_id(0) + 1; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
        steps++;
    shared[id] = scramble(steps) + convert_int_rte(dot(values, values));
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(out + get_global_id(0) / 2, shared[63 - id] + (int)fmax(values.x, 9.0f));
}
