// %4 is the work-item's arena, %6 what its group keeps, and %9 the barrier to resume from.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel keeps_a_value
// CHECK: switch i32 %9,
// CHECK-NOT: call void @__weft_barrier
// CHECK-DAG: store float {{.*}} !weft.save
// CHECK-DAG: store i32 1, ptr %6
// CHECK-NOT: call void @__weft_barrier
kernel void keeps_a_value(global float *y)
{
    float next = y[get_global_id(0) + 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    y[get_global_id(0)] = next;
}

// CHECK-LABEL: ; kernel recomputes_an_index
// CHECK-NOT: !weft.save
kernel void recomputes_an_index(global float *y)
{
    int i = 2 * get_global_id(0);
    y[i] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    y[i + 1] = 2;
}
