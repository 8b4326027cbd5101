/* The kernels of image_test.c. IMAGE is the images' type, AT the components of a coordinate that it
 * takes, and SUFFIX the end of the names of the functions that read and write it. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define READ JOIN(read_image, SUFFIX)
#define WRITE JOIN(write_image, SUFFIX)

#if defined IS_image2d_depth_t || defined IS_image2d_array_depth_t
#define COLOR(depth) (double4)(depth, 0, 0, 1)
#else
#define COLOR convert_double4
#endif

#ifndef IS_image1d_buffer_t
kernel void sample(read_only IMAGE image, sampler_t sampler, global float4 *points,
                   global double4 *out)
{
    size_t i = get_global_id(0);
    out[i] = COLOR(READ(image, sampler, points[i].AT));
}
#endif

/* The range is larger than the image on every side. */
#define PLACE (int4)(get_global_id(0) - 1, get_global_id(1) - 1, get_global_id(2) - 1, 0)

kernel void copy(read_only IMAGE from, write_only IMAGE to)
{
    int4 at = PLACE;
    WRITE(to, at.AT, READ(from, at.AT));
}

int3 size_of(read_write IMAGE image)
{
    int3 size = (int3)(get_image_width(image), 1, 1);
#if DIMENSIONS > 1
    size.y = get_image_height(image);
#endif
#if DIMENSIONS > 2
    size.z = get_image_depth(image);
#elif PLANES > 1
    size.z = get_image_array_size(image);
#endif
    return size;
}

/* Clears a pixel, and adds the colour to what it reads back. */
kernel void copy_in_two_steps(read_only IMAGE from, read_write IMAGE to)
{
    int4 at = PLACE;
    int3 size = size_of(to);
    if (any(at.xyz < 0 || at.xyz >= size) || size.z != PLANES)
        return;
    WRITE(to, at.AT, READ(from, at.AT) * 0);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    WRITE(to, at.AT, READ(to, at.AT) + READ(from, at.AT));
}

#ifdef IS_image2d_t
kernel void exceed(read_write IMAGE image, global double4 *out)
{
    int2 at = 1;
    WRITE(image, at, (__typeof__(READ(image, at)))(70000, -70000, 3 / 4.0f, 1));
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    out[0] = convert_double4(READ(image, at));
    out[1] = (double4)(convert_double2(get_image_dim(image)), get_image_channel_order(image),
                       get_image_channel_data_type(image));
}
#endif
