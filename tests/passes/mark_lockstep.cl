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

// CHECK-LABEL: ; kernel writes_twice
// CHECK: call void @weft.lockstep
// CHECK-NEXT: store i32 1
kernel void writes_twice(local int *cells)
{
    cells[get_local_id(0)] = 0;
    cells[get_local_id(0) + 1] = 1;
}

// CHECK-LABEL: ; kernel keeps_to_its_own
// CHECK-NOT: call void @weft.lockstep
kernel void keeps_to_its_own(local int (*rows)[128], int row, int n)
{
    for (int i = get_local_id(0); i < n; i += get_local_size(0))
        rows[row][i] += rows[0][i + 64];
}

// CHECK-LABEL: ; kernel swaps_arrays
// CHECK-NOT: call void @weft.lockstep
kernel void swaps_arrays(local int *from, local int *to, int n)
{
    for (int i = 0; i < n; i++) {
        to[get_local_id(0)] = from[get_local_id(0)] + i;
        local int *other = from;
        from = to;
        to = other;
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

// CHECK-LABEL: ; kernel fields_of_one_record
// CHECK-NOT: call void @weft.lockstep
// CHECK: ret void
kernel void fields_of_one_record(local int2 *to, global int *places)
{
    local int *record = (local int *)(to + places[get_local_id(0)]);
    record[0] = 1;
    record[1] = 2;
}

// CHECK-LABEL: ; kernel neighbouring_cells
// CHECK: call void @weft.lockstep
kernel void neighbouring_cells(local int *to, global int *places)
{
    local int *cell = to + places[get_local_id(0)];
    cell[0] = 1;
    cell[1] = 2;
}
