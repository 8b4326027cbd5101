/* What work-items do together. The results do not depend on the order in which they come. */

/* Every operand is uniform, and yet each work-item gets a number of its own. */
TRAP(atomics_happen_for_each_item)
{
    local uint taken;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        taken = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[i] % 3) {
        atomic_inc(&out[64 * get_group_id(0) + atomic_inc(&taken)]);
        atomic_xor(&out[512 + atomic_sub(&out[1000], 3) % 509], 1);
    }
}

/* The winner's lane must not wait for the lanes that wait for it. */
TRAP(lock_released_inside_its_loop)
{
    local uint lock, sum;
    if (get_local_id(0) == 0)
        lock = sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    bool waits = true;
    while (waits)
        if (!atomic_xchg(&lock, 1)) {
            mem_fence(CLK_LOCAL_MEM_FENCE);
            sum += in[get_global_id(0)];
            mem_fence(CLK_LOCAL_MEM_FENCE);
            atomic_xchg(&lock, 0);
            waits = false;
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = sum;
}

/* Under a lock, one address gives each work-item another value. */
TRAP(value_read_under_a_lock)
{
    local uint lock, next;
    if (get_local_id(0) == 0)
        lock = next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_xchg(&lock, 1))
        continue;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    uint ticket = next++;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    atomic_xchg(&lock, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&out[64 * get_group_id(0) + ticket]);
}

SUB_GROUPS_OF_8 TRAP(sub_groups_that_are_not_full)
{
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    out[i] = sub_group_reduce_add(in[i]) + 3 * sub_group_reduce_add(1U) + 50 * get_sub_group_id() +
             1000 * get_sub_group_local_id() + 10000 * get_sub_group_size();
}

/* A copy of the sum in each arm would add half of the work-items. */
SUB_GROUPS_OF_8 TRAP(same_test_on_both_sides_of_a_sum)
{
    size_t i = get_global_id(0);
    bool is_odd = i % 2;
    if (is_odd)
        out[i + 64] = 1;
    out[i] = sub_group_reduce_add(1U);
    if (is_odd)
        out[i + 128] = 2;
}
