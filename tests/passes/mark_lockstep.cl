// RUN: --cpu znver3 --local 64

// CHECK-LABEL: ; kernel reads_a_neighbour
// CHECK: store i32
// CHECK: call void @weft.lockstep
// CHECK-NEXT: load i32
kernel void reads_a_neighbour(global int *out, local int *cells)
{
    cells[get_local_id(0)] = 1;
    *out = cells[get_local_id(0) ^ 1];
}

// CHECK-LABEL: ; kernel in_the_next_round
// CHECK: call void @weft.lockstep
// CHECK-NEXT: load i32
kernel void in_the_next_round(local int *cells, int n)
{
    for (int j = 0; j < n; j++) {
        int seen = cells[j];
        barrier(CLK_LOCAL_MEM_FENCE);
        cells[get_local_id(0)] = seen;
    }
}

// CHECK-LABEL: ; kernel has_barriers
// CHECK-NOT: call void @weft.lockstep
kernel void has_barriers(local int *from, local int *to)
{
    from[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    to[get_local_id(0)] = from[get_local_id(0) ^ 1];
}
