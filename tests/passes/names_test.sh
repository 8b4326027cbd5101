#!/usr/bin/env bash
# What a program calls its functions has no effect on a kernel's code.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/../product/checks.sh"

# Each function stays a call. In the item function, the fourth parameter is local memory, whose
# atomic operations need no lock.
cat >"$scratch/named.cl" <<'END'
__attribute__((noinline, cold))
int NAME(global int *a, global int *b, global int *c, global int *count)
{
    return atomic_add(count, *a + *b + *c);
}

kernel void named(global int *out, global int *count, int n)
{
    int i = get_global_id(0), x = out[i];
    for (int j = 0; j < n; j++)
        x = x * x + j;
    while (x == 12345)
        x = NAME(out + i, out + x, out + n, count + i);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = x;
}
END

code() {
    WEFT_CPU=x86-64-v3 "$build/bin/weft" explain "$scratch/named.cl" -DNAME="$1" --assembly |
        sed -E "/^ +(line|column) /d; s/#.*//; s/[[:space:]]+$//; s/\b$1(\.[0-9]+)?\b/plain_name/g"
}

code plain_name >"$scratch/expected"
expect 0 'width [0-9]+ .*call.*plain_name' cat "$scratch/expected"
expect 0 'lock' cat "$scratch/expected"
for name in retry_step my__weft_barrier __weft_barrier_count __weft_sub_group_scanner weft_item \
    __clang_ocl_kern_imp_other report; do
    code "$name" | diff "$scratch/expected" - || fail "the name $name changes the code"
done
