/* The host has no printf for vectors, so trap_test.c spells out what this prints. */
kernel void print_from_some_items(int n)
{
    int i = get_global_id(0);
    if (i % 20 == 3)
        printf("%d;", n);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i == 50)
        printf("%v3hhd %.1v2hlf %v8lu", (char3)(-i, 0, i), (float2)(i, 0.25f) * 2,
               (ulong8)(1, 2, 3, 4, 5, 6, 7, 100000000) * (ulong)i);
    if (i > n)
        printf("nobody");
}
