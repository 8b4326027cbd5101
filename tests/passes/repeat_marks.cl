// RUN: --cpu znver3 --flags debug,unoptimized

// CHECK: call void {{.*}}@weft.mark(ptr [[VARIABLE:%[0-9a-z.]+]])
// CHECK: call void @__weft_barrier()
// CHECK: call void {{.*}}@weft.mark(ptr [[VARIABLE]])
kernel void kept(global int *out)
{
    int old = *out;
    barrier(CLK_GLOBAL_MEM_FENCE);
    *out = old;
}
