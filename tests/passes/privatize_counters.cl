// The offer is the size of the buffer. A thread's copy lies before its local memory, %3.
// RUN: --cpu znver3 --offer 0=1024

// CHECK-LABEL: ; kernel histogram
// CHECK: getelementptr {{.*}} ptr addrspace(3) %3, i64 -{{[0-9]+}}
kernel void histogram(global int *bins, global uchar *in) { atomic_inc(&bins[in[get_global_id(0)]]); }

// CHECK-LABEL: ; kernel uses_the_count
// CHECK-NOT: ptr addrspace(3) %3,
kernel void uses_the_count(global int *bins, global int *out) { *out = atomic_inc(&bins[*out]); }

// CHECK-LABEL: ; kernel two_operations
// CHECK-NOT: ptr addrspace(3) %3,
kernel void two_operations(global int *bins, int i)
{
    atomic_inc(&bins[i]);
    atomic_max(&bins[0], i);
}

// CHECK-LABEL: ; kernel counts_and_waits
// CHECK-NOT: ptr addrspace(3) %3,
kernel void counts_and_waits(global int *bins, volatile global int *answer)
{
    atomic_inc(bins);
    while (!*answer) {}
}

// CHECK-LABEL: ; kernel follows_another_address
// CHECK-NOT: ptr addrspace(3) %3,
kernel void follows_another_address(global int *bins, global int *out, ulong address)
{
    atomic_inc(bins);
    *out = *(global int *)address;
}
