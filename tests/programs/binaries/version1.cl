/* The source of version1.bin, which was built with -cl-std=CL3.0. That file must never change. */
typedef struct {
    char small;
    long large;
} pair;

global int calls = 100;
constant int table[] = {1, 2, 3, 4};

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void
everything(global int *restrict out, constant float *in, local int *shared, pair value, int3 vector,
           read_only image2d_t image, sampler_t sampler)
{
    size_t id = get_local_id(0);
    shared[id] = table[id] * (int)sqrt(in[0]) + value.small + (int)value.large + vector.z;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = shared[3 - id] + read_imagei(image, sampler, (int2)(5, 0)).x;
}

kernel void k(global int *out)
{
    *out = ++calls;
}
