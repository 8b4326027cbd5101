// RUN: --cpu znver3 --flags debug,unoptimized

// CHECK-NOT: call {{.*}}@weft.mark
// CHECK: #dbg_declare({{.*}}DW_OP_deref
// CHECK-NOT: call {{.*}}@weft.mark
// CHECK: !DILocalVariable(name: "old"
kernel void twice(global int *out)
{
    int old = *out;
    *out = 2 * old;
}
