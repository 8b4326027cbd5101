/* From a sampler and coordinates to the indices of texels, as the specification's chapter "Image
 * Addressing and Filtering" has it. Whatever the coordinates are, an index lies in the image,
 * unless the sampler has a border. CLK_ADDRESS_NONE clamps to the edge. The compiler makes a
 * coordinate that no int holds into one that lies outside every image, as does its successor. */
#pragma once

#include "kernels/builtins/image/format.h"

enum { ADDRESS_BITS = 0xE };

HELPER bool addresses(uint sampler, uint mode)
{
    return (sampler & ADDRESS_BITS) == mode;
}

HELPER int limit_index(int index, int size)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(index, 0), size - 1);
}

HELPER int address_index(int index, int size, uint sampler)
{
    if (addresses(sampler, CLK_ADDRESS_REPEAT))
        index += (index < 0 ? size : 0) - (index >= size ? size : 0);
    return addresses(sampler, CLK_ADDRESS_CLAMP) ? index : limit_index(index, size);
}

/* A coordinate in texels. */
HELPER float position(float coordinate, int size, uint sampler)
{
    if (addresses(sampler, CLK_ADDRESS_REPEAT))
        coordinate -= __builtin_elementwise_floor(coordinate);
    if (addresses(sampler, CLK_ADDRESS_MIRRORED_REPEAT))
        coordinate = __builtin_fabsf(coordinate - 2 * __builtin_elementwise_rint(coordinate / 2));
    return sampler & CLK_NORMALIZED_COORDS_TRUE ? coordinate * size : coordinate;
}

HELPER int nearest_index(float coordinate, int size, uint sampler)
{
    float whole = __builtin_elementwise_floor(position(coordinate, size, sampler));
    return address_index((int)whole, size, sampler);
}

HELPER int nearest_index(int coordinate, int size, uint sampler)
{
    return addresses(sampler, CLK_ADDRESS_CLAMP) ? coordinate : limit_index(coordinate, size);
}

HELPER int layer_index(Image image, float coordinate)
{
    return limit_index((int)__builtin_elementwise_rint(coordinate), image->layers);
}

HELPER int layer_index(Image image, int coordinate)
{
    return limit_index(coordinate, image->layers);
}

/* The two texels that a linear filter blends in one dimension. */
struct span {
    int first, second;
    float fraction; /* the weight of the second */
};

HELPER struct span linear_span(float coordinate, int size, uint sampler)
{
    float start = position(coordinate, size, sampler) - 0.5f;
    float whole = __builtin_elementwise_floor(start);
    int index = (int)whole;
    return (struct span){address_index(index, size, sampler),
                         address_index(index + 1, size, sampler), start - whole};
}
