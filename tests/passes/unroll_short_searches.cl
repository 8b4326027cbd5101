// LLVM itself unrolls a loop only if one of its exits has a known trip count.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel short_search
// CHECK: and i32 %{{.*}}, 64
// CHECK: and i32 %{{.*}}, 32
// CHECK: and i32 %{{.*}}, 16
kernel void short_search(global int *out)
{
    int bits = *out, bit = 7;
    while ((bit > 0) & !(bits >> bit & 1))
        bit--;
    *out = bit;
}

// CHECK-LABEL: ; kernel long_search
// CHECK-NOT: and i32 %{{.*}}, 64
kernel void long_search(global int *out)
{
    int bits = *out, bit = 30;
    while ((bit > 0) & !(bits >> bit & 1))
        bit--;
    *out = bit;
}

// CHECK-LABEL: ; kernel search_in_memory
// CHECK: load i32
// CHECK-NOT: load i32
kernel void search_in_memory(global int *out)
{
    int at = 7;
    while ((at > 0) & !out[at])
        at--;
    *out = at;
}
