/* A small kernel for each optional feature, which must become vector code. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define FEATURE(name, ...)                                                                         \
    kernel void name(global float *out, global const float *in, ##__VA_ARGS__)

#define X ((int)get_global_id(0))
#define XY ((int2)(X, get_global_id(1)))
#define I (get_global_id(1) * get_global_size(0) + get_global_id(0))
#define IN(type) ((global const type *)in)[I]
#define OUT(type) ((global type *)out)[I]

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
constant sampler_t mirrored =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

FEATURE(image_copy, read_only image2d_t from, write_only image2d_t to)
{
    write_imagef(to, XY, read_imagef(from, nearest, XY + 1));
}

FEATURE(image_filter, read_only image2d_t from)
{
    OUT(float4) = read_imagef(from, linear, IN(float2));
}

FEATURE(image_of_halves, read_write image2d_t image)
{
    write_imageh(image, XY, read_imageh(image, XY) * 0.5h);
}

FEATURE(image_volume, read_only image3d_t from, write_only image3d_t to)
{
    write_imagef(to, (int4)(XY, 1, 0), read_imagef(from, mirrored, IN(float4)));
}

FEATURE(image_layers, read_only image1d_array_t rows, read_only image2d_array_t planes)
{
    OUT(float4) = read_imagef(rows, nearest, XY) + read_imagef(planes, nearest, IN(float4));
}

FEATURE(image_depth, read_only image2d_depth_t from, write_only image2d_depth_t to)
{
    write_imagef(to, XY, read_imagef(from, linear, convert_float2(XY) * 0.7f));
}

FEATURE(image_blocks, read_only image2d_t from, write_only image2d_t to)
{
    int2 corner = (int2)(4 * (X - get_sub_group_local_id()), 2 * XY.y);
    intel_sub_group_block_write2(to, corner, intel_sub_group_block_read2(from, corner));
}

__attribute__((noinline)) void accumulate(float *sum, const float *term)
{
    *sum += *term;
}

FEATURE(generic_pointers)
{
    float own = 1;
    accumulate(&own, in + I);
    accumulate(out + I, &own);
}

global float weights[4] = {1, 3, 3, 1};

FEATURE(program_variables)
{
    static global float history[1 << 16];
    OUT(float) = history[I] += IN(float) * weights[X & 3];
}

FEATURE(atomics_on_global_memory)
{
    float value = exp(IN(float));
    atomic_fetch_add((global atomic_float *)out, value);
    OUT(int) = atomic_fetch_max_explicit((global atomic_int *)in + 1, value, memory_order_relaxed);
}

FEATURE(atomics_on_local_memory)
{
    local atomic_float sum;
    atomic_init(&sum, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(&sum, exp(IN(float)));
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(float) = atomic_load(&sum);
}

FEATURE(work_group_collectives)
{
    float value = IN(float) - work_group_reduce_max(IN(float));
    value = work_group_scan_inclusive_add(exp(value));
    OUT(float) = value / work_group_broadcast(value, 3, 1) + work_group_any(value > 2);
}

FEATURE(sub_group_arithmetic)
{
    float value = sub_group_reduce_add(IN(float)) + sub_group_scan_exclusive_max(IN(short));
    if (IN(int) & 1)
        value += sub_group_non_uniform_scan_inclusive_mul(IN(long)) +
                 sub_group_clustered_reduce_xor(IN(uchar), 4);
    OUT(float) = value;
}

FEATURE(sub_group_shuffles)
{
    float value = sub_group_shuffle(IN(float), IN(uint)) + sub_group_shuffle_up(IN(half), 1);
    OUT(float) = sub_group_rotate(value, 3) + intel_sub_group_shuffle_down(value, IN(float), 2);
}

FEATURE(sub_group_votes)
{
    uint4 ballot = sub_group_ballot(IN(float) > 0);
    OUT(uint) = sub_group_ballot_exclusive_scan(ballot) + sub_group_non_uniform_all_equal(IN(int));
}

FEATURE(half_arithmetic)
{
    OUT(half) = IN(half) * IN(half) + 3;
}

FEATURE(half_builtins)
{
    half value = IN(half);
    OUT(half) = fma(exp(value), sin(value), rsqrt(value)) + fmax(rint(value), tanh(value));
}

FEATURE(half_conversions)
{
    OUT(half) = convert_half_rtz(IN(float)) + convert_half(IN(double)) + convert_half(IN(long));
}

FEATURE(dot_product)
{
    OUT(int) += dot(IN(uchar4), ((global const char4 *)in)[I + 1]);
}

FEATURE(saturating_dot_product)
{
    OUT(int) = dot_acc_sat_4x8packed_ss_int(IN(uint), OUT(uint), X);
}

FEATURE(bit_operations)
{
    uint field = bitfield_extract_signed(IN(uint), X & 7, 9);
    OUT(uint) = bitfield_insert(bit_reverse(IN(uint)), field, 3, X & 15);
}
