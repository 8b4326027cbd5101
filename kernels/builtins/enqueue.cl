/* Device-side enqueue. Clang and the SPIR-V translator call the functions that take a block by
 * unmangled names, and the front end puts the block's number in place of its kernel's address. */
#include "kernels/builtins/handles.h"

typedef private void *Queue;
typedef const private struct weft_given_range *Range;

/* For comparisons of queues and of events. */
ulong __handle_bits(private void *handle)
{
    return (ulong)handle;
}

MAKES_HANDLE(queue_t, __null_queue, 0)
MAKES_HANDLE(clk_event_t, __null_event, WEFT_NO_HANDLE)

/* A child starts once its parent's work-items have ended, which suits every one of the flags. */
int __enqueue_kernel_events_varargs(Queue queue, int flags, Range range, uint wait_count,
                                    const ulong *wait_list, ulong *event, const void *block,
                                    const void *literal, uint local_count,
                                    const private size_t *local_bytes)
{
    struct weft_enqueue request = {
        queue, wait_count, wait_list, event, (ulong)block, range, literal, local_count, local_bytes,
    };
    return __weft_serve(WEFT_SERVICE_ENQUEUE, (ulong)&request, 0, 0, 0);
}

int __enqueue_kernel_basic_events(Queue queue, int flags, Range range, uint wait_count,
                                  const ulong *wait_list, ulong *event, const void *block,
                                  const void *literal)
{
    return __enqueue_kernel_events_varargs(queue, flags, range, wait_count, wait_list, event, block,
                                           literal, 0, 0);
}

int __enqueue_kernel_varargs(Queue queue, int flags, Range range, const void *block,
                             const void *literal, uint local_count,
                             const private size_t *local_bytes)
{
    return __enqueue_kernel_events_varargs(queue, flags, range, 0, 0, 0, block, literal,
                                           local_count, local_bytes);
}

int __enqueue_kernel_basic(Queue queue, int flags, Range range, const void *block,
                           const void *literal)
{
    return __enqueue_kernel_varargs(queue, flags, range, block, literal, 0, 0);
}

BUILTIN int enqueue_marker(queue_t queue, uint wait_count, const clk_event_t *wait_list,
                           clk_event_t *event)
{
    return __enqueue_kernel_basic_events((Queue)BITS_OF(queue), 0, 0, wait_count,
                                         (const ulong *)wait_list, (ulong *)event,
                                         (const void *)WEFT_MARKER, 0);
}

HELPER ulong ask(enum weft_service service, ulong subject)
{
    return __weft_serve(service, subject, 0, 0, 0);
}

MAKES_HANDLE(queue_t, get_default_queue, ask(WEFT_SERVICE_DEFAULT_QUEUE, 0))

#define ON_BLOCK(name, service)                                                                    \
    uint name(const void *block, const void *literal) RETURN(ask(service, (ulong)block))
ON_BLOCK(__get_kernel_work_group_size_impl, WEFT_SERVICE_GROUP_LIMIT)
ON_BLOCK(__get_kernel_preferred_work_group_size_multiple_impl, WEFT_SERVICE_SUB_GROUP_SIZE)

/* Where the local size is open, the answers are for the largest group that the range allows. */
HELPER uint items_in_group(Range range, const void *block)
{
    ulong items = 1;
    for (uint i = 0; i < range->dimensions && i < 3; i++)
        items *= range->local_size[i] ? range->local_size[i] : range->global_size[i];
    return min(items, ask(WEFT_SERVICE_GROUP_LIMIT, (ulong)block));
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(Range range, const void *block,
                                                      const void *literal)
{
    return min(items_in_group(range, block), (uint)ask(WEFT_SERVICE_SUB_GROUP_SIZE, (ulong)block));
}

uint __get_kernel_sub_group_count_for_ndrange_impl(Range range, const void *block,
                                                   const void *literal)
{
    uint size = ask(WEFT_SERVICE_SUB_GROUP_SIZE, (ulong)block);
    return (items_in_group(range, block) + size - 1) / size;
}

MAKES_HANDLE(clk_event_t, create_user_event, ask(WEFT_SERVICE_CREATE_EVENT, 0))

#define ON_EVENT(R, name, service)                                                                 \
    BUILTIN R name(clk_event_t event) RETURN((R)ask(service, BITS_OF(event)))
ON_EVENT(bool, is_valid_event, WEFT_SERVICE_IS_EVENT)
ON_EVENT(void, retain_event, WEFT_SERVICE_RETAIN_EVENT)
ON_EVENT(void, release_event, WEFT_SERVICE_RELEASE_EVENT)

BUILTIN void set_user_event_status(clk_event_t event, int status)
{
    __weft_serve(WEFT_SERVICE_SET_EVENT, BITS_OF(event), status, 0, 0);
}

BUILTIN void capture_event_profiling_info(clk_event_t event, clk_profiling_info name,
                                          global void *durations)
{
    if (name == CLK_PROFILING_COMMAND_EXEC_TIME)
        __weft_serve(WEFT_SERVICE_PROFILE_EVENT, BITS_OF(event), (ulong)durations, 0, 0);
}

#define NDRANGES(name, dimensions, Sizes, VALUES)                                                  \
    BUILTIN ndrange_t name(Sizes offset, Sizes global_size, Sizes local_size)                      \
    {                                                                                              \
        return (ndrange_t){                                                                        \
            dimensions, {VALUES(offset)}, {VALUES(global_size)}, {VALUES(local_size)}};            \
    }                                                                                              \
    BUILTIN ndrange_t name(Sizes global_size, Sizes local_size)                                    \
    {                                                                                              \
        return (ndrange_t){dimensions, {0}, {VALUES(global_size)}, {VALUES(local_size)}};          \
    }                                                                                              \
    BUILTIN ndrange_t name(Sizes global_size)                                                      \
    {                                                                                              \
        return (ndrange_t){dimensions, {0}, {VALUES(global_size)}, {0}};                           \
    }
#define ONE(size) size
#define TWO(sizes) sizes[0], sizes[1]
#define THREE(sizes) sizes[0], sizes[1], sizes[2]

NDRANGES(ndrange_1D, 1, size_t, ONE)
NDRANGES(ndrange_2D, 2, const private size_t *, TWO)
NDRANGES(ndrange_3D, 3, const private size_t *, THREE)
