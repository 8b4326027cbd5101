#include "random_images.h"

#include "tests/builtins/texels.h"
#include "tests/support/guarded.h"
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <string.h>

enum { MOST_FORMATS = 256 };

/* An image without a size has a pixel for each work-item, in each of its planes. */
static const struct parameter {
    cl_mem_object_type type;
    cl_mem_flags flags;
    const char *suffix;
    size_t width, height, planes;
} parameters[RANDOM_IMAGE_COUNT] = {
    {CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, "f", 75, 6, 1},
    {CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, "ui", 130, 5, 1},
    {CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, "f", 9, 2, 5},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, "i", 100, 1, 3},
    {CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY, "f", .planes = 1},
    {CL_MEM_OBJECT_IMAGE2D, CL_MEM_KERNEL_READ_AND_WRITE, "f", .planes = 1},
    {CL_MEM_OBJECT_IMAGE3D, CL_MEM_WRITE_ONLY, "ui", .planes = 2},
};

/* Those of 3D images leave out CL_DEPTH, whose images have types of their own. */
static cl_image_format choose_format(const struct parameter *parameter, uint64_t *seed)
{
    cl_image_format formats[MOST_FORMATS];
    cl_uint count = 0;
    assert_success(clGetSupportedImageFormats(
        session.context, parameter->flags, CL_MEM_OBJECT_IMAGE3D, MOST_FORMATS, formats, &count));
    assert_in_range(count, 60, MOST_FORMATS);
    for (;;) {
        cl_image_format format = formats[random_below(seed, count)];
        if (!strcmp(function_suffix(format), parameter->suffix))
            return format;
    }
}

static struct random_image create_image(const struct parameter *parameter,
                                        const size_t global_size[3], uint64_t *seed)
{
    cl_image_format format = choose_format(parameter, seed);
    cl_image_desc shape = {.image_type = parameter->type,
                           .image_width = parameter->width ? parameter->width : global_size[0],
                           .image_height = parameter->height ? parameter->height
                                                             : global_size[1] * global_size[2],
                           .image_depth = parameter->planes,
                           .image_array_size = parameter->planes};
    struct random_image image = {.size = texel_size(format) * shape.image_width *
                                         shape.image_height * parameter->planes};
    image.bytes = guarded_allocate(image.size);
    fill_texels(format, image.bytes, image.size, seed);
    cl_mem_flags access = parameter->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    image.memory = clCreateImage(session.context, access | CL_MEM_USE_HOST_PTR, &format, &shape,
                                 image.bytes, NULL);
    assert_non_null(image.memory);
    return image;
}

static cl_sampler create_sampler(uint64_t *seed)
{
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE + random_below(seed, 4);
    cl_bool is_normalized = addressing >= CL_ADDRESS_REPEAT || random_below(seed, 2);
    cl_filter_mode filter = random_below(seed, 2) ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    cl_sampler sampler = clCreateSampler(session.context, is_normalized, addressing, filter, NULL);
    assert_non_null(sampler);
    return sampler;
}

struct random_images random_images_create(cl_kernel kernel, cl_uint first_argument,
                                          const size_t global_size[3], uint64_t seed)
{
    struct random_images images = {.sampler = create_sampler(&seed)};
    for (cl_uint i = 0; i < RANDOM_IMAGE_COUNT; i++) {
        images.each[i] = create_image(&parameters[i], global_size, &seed);
        SET_ARGUMENT(kernel, first_argument + i, images.each[i].memory);
    }
    SET_ARGUMENT(kernel, first_argument + RANDOM_IMAGE_COUNT, images.sampler);
    return images;
}

void random_images_destroy(struct random_images *images)
{
    for (size_t i = 0; i < RANDOM_IMAGE_COUNT; i++) {
        assert_success(clReleaseMemObject(images->each[i].memory));
        guarded_free(images->each[i].bytes, images->each[i].size);
    }
    assert_success(clReleaseSampler(images->sampler));
}
