// RUN: --cpu neoverse-n1 --width 1
// RUN-X86: --cpu znver3 --width 1
// X86-NOT: acquire

// The last group to arrive reads what the others have written.
// CHECK-LABEL: ; kernel last_group
// CHECK: atomicrmw {{.*}}add {{.*}} acquire
kernel void last_group(global int *arrivals, global int *sums)
{
    sums[get_group_id(0)] = 1;
    write_mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(arrivals) == get_num_groups(0) - 1)
        sums[0] += sums[1];
}

// CHECK-LABEL: ; kernel peek
// CHECK: load atomic volatile {{.*}} acquire
kernel void peek(global int *flag, global int *data, int x)
{
    if (atomic_or(flag, x))
        data[0] += data[1];
}

// CHECK-LABEL: ; kernel count
// CHECK-NOT: acquire
kernel void count(global int *total, int x) { atomic_add(total, x); }
