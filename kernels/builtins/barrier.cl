/* Barriers and fences. A group runs on one thread, so only a scope beyond the group needs a fence.
 */
#include "kernels/builtins/overloads.h"

#define BARRIER(name, ...)                                                                         \
    BUILTIN void name(__VA_ARGS__)                                                                 \
    {                                                                                              \
        __weft_barrier();                                                                          \
    }
BARRIER(barrier, cl_mem_fence_flags flags)
BARRIER(work_group_barrier, cl_mem_fence_flags flags)
BARRIER(wait_group_events, int count, private event_t *events)
BARRIER(wait_group_events, int count, generic event_t *events)

HELPER bool spans_threads(cl_mem_fence_flags flags, memory_scope scope)
{
    return flags != CLK_LOCAL_MEM_FENCE &&
           (scope == memory_scope_device || scope == memory_scope_all_devices);
}

/* Every barrier of SPIR-V has a scope. Even a fence that makes no code would count as an effect,
 * after which vector code can no longer bail out of a tile. */
BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (spans_threads(flags, scope))
        __c11_atomic_thread_fence(memory_order_release);
    __weft_barrier();
    if (spans_threads(flags, scope))
        __c11_atomic_thread_fence(memory_order_acquire);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope)
{
    if (!spans_threads(flags, scope))
        __c11_atomic_signal_fence(order);
    else
        __c11_atomic_thread_fence(order);
}

/* Programs use these between groups too, as they may on GPUs. */
#define FENCE(name, order)                                                                         \
    BUILTIN void name(cl_mem_fence_flags flags)                                                    \
    {                                                                                              \
        atomic_work_item_fence(flags, order, memory_scope_device);                                 \
    }
FENCE(mem_fence, memory_order_acq_rel)
FENCE(read_mem_fence, memory_order_acquire)
FENCE(write_mem_fence, memory_order_release)
