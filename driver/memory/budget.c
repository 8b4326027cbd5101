/* Counts the bytes in use on each root device. */
#include "driver/memory/budget.h"

#include "driver/object/context.h"
#include "driver/object/device.h"
#include "topology/topology.h"

static atomic_size_t used[MOST_DEVICES];

size_t budget_device_bytes(void)
{
    uint64_t limit = settings()->memory_bytes, machine = topology_machine()->memory_bytes;
    return limit && limit < machine ? limit : machine;
}

size_t budget_largest_object(void)
{
    const size_t unit = 2 << 20, half = budget_device_bytes() / 2;
    return half < unit ? half : half / unit * unit;
}

/* What an object costs each of a set of root devices. The set is empty if there is no limit. */
struct charge {
    uint64_t roots;
    size_t bytes;
};

static struct charge charge_for(cl_context context, size_t size)
{
    uint64_t roots = 0;
    for (cl_uint i = 0; settings()->memory_bytes && i < context->device_count; i++)
        roots |= UINT64_C(1) << context->devices[i]->root_number;
    return (struct charge){roots, roots ? size / (size_t)__builtin_popcountll(roots) : 0};
}

static void add(uint64_t roots, size_t bytes)
{
    for (; roots; roots &= roots - 1)
        used[__builtin_ctzll(roots)] += bytes;
}

static bool fits(uint64_t roots, size_t more_bytes)
{
    for (; roots; roots &= roots - 1)
        if (used[__builtin_ctzll(roots)] + more_bytes > budget_device_bytes())
            return false;
    return true;
}

bool budget_has_room(cl_context context, size_t size)
{
    struct charge charge = charge_for(context, size);
    return fits(charge.roots, charge.bytes);
}

bool budget_take(cl_context context, size_t size)
{
    struct charge charge = charge_for(context, size);
    add(charge.roots, charge.bytes);
    if (fits(charge.roots, 0))
        return true;
    add(charge.roots, -charge.bytes);
    return false;
}

void budget_give_back(cl_context context, size_t size)
{
    struct charge charge = charge_for(context, size);
    add(charge.roots, -charge.bytes);
}
