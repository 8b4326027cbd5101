/* From SPIR-V, its accesses must be found as regular as from source. */
kernel void k(global int *out, int count)
{
    int i = get_global_id(0);
    if (i < count)
        out[i] = 3 * out[i] + i;
}
