/* Compares two boxes row by row, in the order of their addresses. */
#include "driver/memory/box.h"

bool boxes_overlap(struct box first, struct box second, struct extent extent)
{
    struct cursor in_first = {0}, in_second = {0};
    while (in_first.slice < extent.slices && in_second.slice < extent.slices) {
        uintptr_t one = (uintptr_t)box_address(first, in_first);
        uintptr_t other = (uintptr_t)box_address(second, in_second);
        if (one + extent.row_bytes <= other)
            in_first = next_row(extent, in_first);
        else if (other + extent.row_bytes <= one)
            in_second = next_row(extent, in_second);
        else
            return true;
    }
    return false;
}
