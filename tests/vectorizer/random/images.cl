/* The images of a random kernel, in the order of random_images.c, and some fixed samplers. */
#define IMAGE_PARAMETERS                                                                           \
    read_only image2d_t colors, read_only image2d_t numbers, read_only image3d_t volume,           \
        read_only image1d_array_t rows, write_only image2d_t canvas, read_write image2d_t sketch,  \
        write_only image3d_t tally, sampler_t sampler

constant sampler_t edged = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t nearest_tiled =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t mirrored =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

/* Inside and outside an image, whether or not the sampler is normalized. */
float2 place(uint x, uint y)
{
    return (float2)(x & 255, y & 63) * 0.043f - 0.3f;
}

/* Also beyond the range of a normalized channel. */
float4 color(uint word)
{
    return convert_float4(as_char4(word)) / 100;
}
