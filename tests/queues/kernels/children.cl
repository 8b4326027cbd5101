/* Kernels that enqueue blocks. Each runs as one work-item on zeros, and leaves 1 in out[0] if all
 * went as it should. */
#define ITEMS 1000
#define QUEUE get_default_queue()
#define AFTER CLK_ENQUEUE_FLAGS_WAIT_KERNEL
#define ONE ndrange_1D(1)

kernel void captured_values(global int *out)
{
    struct {
        char tag;
        long4 wide;
    } values = {3, (long4)(0, 0, 0, 1L << 40)};
    clk_event_t filled;
    enqueue_kernel(QUEUE, AFTER, ndrange_1D(1, ITEMS, 0), 0, 0, &filled, ^{
        out[get_global_id(0)] = get_global_id(0) * values.tag + (values.wide.w >> 40);
    });
    values.tag = 0;
    enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_NO_WAIT, ONE, 1, &filled, 0, ^{
        int right = 0;
        for (int i = 1; i <= ITEMS; i++)
            right += out[i] == 3 * i + 1;
        out[0] = right == ITEMS;
    });
    release_event(filled);
}

kernel void groups_and_local_memory(global int *out)
{
    void (^turn)(local void *, local void *) = ^(local void *first, local void *second) {
        local int *xs = first, *ys = second;
        size_t me = get_local_linear_id(), items = get_local_size(0) * get_local_size(1);
        xs[me] = get_local_id(0), ys[me] = get_local_id(1);
        barrier(CLK_LOCAL_MEM_FENCE);
        bool is_right = xs[items - 1 - me] == get_local_size(0) - 1 - get_local_id(0) &&
                        ys[items - 1 - me] == get_local_size(1) - 1 - get_local_id(1);
        if (is_right && atomic_inc(out + 1) == 21 * 10 - 1)
            out[0] = 1;
    };
    const size_t global_size[] = {21, 10}, local_size[] = {8, 4};
    ndrange_t range = ndrange_2D(global_size, local_size);
    uint lanes = get_kernel_max_sub_group_size_for_ndrange(range, turn);
    if (get_kernel_work_group_size(turn) >= 32 &&
        get_kernel_preferred_work_group_size_multiple(turn) == lanes &&
        get_kernel_sub_group_count_for_ndrange(range, turn) == 32 / lanes)
        enqueue_kernel(QUEUE, AFTER, range, turn, 128U, 128U);
}

static void count_down(global int *out, int left)
{
    out[1]++;
    if (left)
        enqueue_kernel(QUEUE, AFTER, ONE, ^{ count_down(out, left - 1); });
}

/* An event ends only when all that descends from its kernel has. */
kernel void long_chain(global int *out)
{
    clk_event_t chain;
    enqueue_kernel(QUEUE, AFTER, ONE, 0, 0, &chain, ^{ count_down(out, 20000); });
    enqueue_kernel(QUEUE, AFTER, ONE, 1, &chain, 0, ^{ out[0] = out[1] == 20001; });
    release_event(chain);
}

static void branch(global int *out, int depth)
{
    if (depth)
        enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(20, 4),
                       ^{ branch(out, depth - 1); });
    else if (atomic_inc(out + 1) == 20 * 20 * 20 - 1)
        out[0] = 1;
}

kernel void wide_tree(global int *out)
{
    branch(out, 3);
}

kernel void user_events_and_markers(global int *out)
{
    clk_event_t gate = create_user_event(), marked, timed;
    global ulong *durations = (global ulong *)out + 1;
    enqueue_marker(QUEUE, 1, &gate, &marked);
    enqueue_kernel(QUEUE, AFTER, ONE, 1, &marked, &timed, ^{ out[1] *= 3; });
    capture_event_profiling_info(timed, CLK_PROFILING_COMMAND_EXEC_TIME, durations);
    enqueue_kernel(QUEUE, AFTER, ONE, 1, &timed, 0, ^{
        out[0] = out[1] == 6 && durations[0] > 0 && durations[1] >= durations[0];
    });
    enqueue_kernel(QUEUE, AFTER, ONE, ^{
        out[1] = is_valid_event(gate) + !is_valid_event(CLK_NULL_EVENT);
        set_user_event_status(gate, CL_COMPLETE);
        release_event(gate);
    });
    release_event(marked);
    release_event(timed);
}

void (^const nothing)(void) = ^{};

/* Built with -g, and with a queue of 1024 bytes. */
kernel void errors(global int *out)
{
    clk_event_t none = CLK_NULL_EVENT, made = none;
    int right = QUEUE != CLK_NULL_QUEUE && made == CLK_NULL_EVENT;
    right &= enqueue_kernel(CLK_NULL_QUEUE, AFTER, ONE, nothing) == CLK_INVALID_QUEUE;
    right &= enqueue_kernel(QUEUE, AFTER, ndrange_1D(1 << 20, 1 << 20), nothing) ==
             CLK_INVALID_NDRANGE;
    right &= enqueue_kernel(QUEUE, AFTER, ONE, 1, &none, 0, nothing) == CLK_INVALID_EVENT_WAIT_LIST;
    right &= enqueue_marker(QUEUE, 0, 0, &made) == CLK_INVALID_EVENT_WAIT_LIST;
    right &= enqueue_kernel(QUEUE, AFTER, ONE, ^(local void *none){}, 0U) == CLK_INVALID_ARG_SIZE;
    right &= enqueue_kernel(QUEUE, AFTER, ONE, ^(local void *all){}, ~0U) == CLK_OUT_OF_RESOURCES;
    int taken = 0, status;
    while ((status = enqueue_kernel(QUEUE, AFTER, ndrange_1D(0), nothing)) == CLK_SUCCESS)
        taken++;
    out[0] = right && status == CLK_DEVICE_QUEUE_FULL && taken == 1024 / (64 + 16);
}

kernel void no_queue(global int *out)
{
    out[0] = QUEUE == CLK_NULL_QUEUE && enqueue_kernel(QUEUE, AFTER, ONE, nothing) == CLK_ENQUEUE_FAILURE;
}

kernel void given_queue(global int *out, queue_t queue)
{
    enqueue_kernel(queue, AFTER, ONE, ^{ enqueue_kernel(queue, AFTER, ONE, ^{ out[0] = 1; }); });
}

kernel void unset_event(global int *out)
{
    clk_event_t never = create_user_event();
    out[0] = !enqueue_kernel(QUEUE, AFTER, ONE, 1, &never, 0, ^{ out[0] = 2; });
}

kernel void failed_event(global int *out)
{
    clk_event_t failed = create_user_event();
    out[0] = !enqueue_kernel(QUEUE, AFTER, ONE, 1, &failed, 0, ^{ out[0] = 2; });
    set_user_event_status(failed, -9);
    release_event(failed);
}
