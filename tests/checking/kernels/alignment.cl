/* Accesses that are aligned as their types ask, and others. reports.h says how these run. */
#define ID ((int)get_global_id(0))

typedef struct __attribute__((packed)) {
    char tag;
    int value;
} packed_pair;

kernel void right_loose_accesses(ARGUMENTS)
{
    out[ID] = vload4(0, in + ID % 100).y + vload2(0, (global short *)in + ID).x +
              ((global packed_pair *)in)[ID % 100].value + ((global int4 *)in)[ID % 32].z;
}

kernel void misaligned(ARGUMENTS)
{
    out[ID] = ((global int4 *)(in + (ID == 3)))->x; //! misaligned access: work-item (3) reads 16 bytes at offset 4 of argument 1 'in' (size 512), which must be a multiple of 16
    if (ID == 70)
        *(local int *)((local char *)scratch + n + 2) = 1; //! misaligned access: work-item (70) writes 4 bytes at offset 130 of argument 2 *
}
