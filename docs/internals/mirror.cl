kernel void mirror(global float *out, global const float *in, int n)
{
    local float row[64];
    int i = get_global_id(0), place = get_local_id(0);
    float x = i < n ? in[i] : 0;
    row[place] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = x + row[63 - place];
}
