/* Accesses inside and outside their objects. reports.h says how these run. */
#define ID ((int)get_global_id(0))
#define LOCAL_ID ((int)get_local_id(0))

typedef struct {
    int a, b, c;
} triple;

constant int primes[5] = {2, 3, 5, 7, 11};
global int counters[4];

kernel void right_edges(ARGUMENTS)
{
    int left = ID > 0 ? in[ID - 1] : 0, right = ID + 1 < n ? in[ID + 1] : 0;
    global int *before = out - 1000; /* only the access must be inside */
    before[1000 + ID] = left + right + primes[ID % 5];
    if (ID < n / 4)
        atomic_add(&counters[ID % 4], vload4(ID, in).w);
}

kernel void right_choices(ARGUMENTS)
{
    int small[2] = {1, 2}, large[16] = {0};
    int *chosen = ID % 2 ? small : large;
    chosen[ID % 2 ? 1 : 15] = ID;
    for (global int *p = in + ID; p < in + n; p += 7)
        large[*p % 16]++;
    global int *aligned = (global int *)((ulong)(in + ID) & ~15UL);
    global int *table[2] = {in, aligned};
    out[ID] = small[1] + large[15] + *aligned + *table[ID % 2];
}

kernel void each_place(ARGUMENTS)
{
    int sum = in[ID + 1]; //! out of bounds: work-item (127) reads 4 bytes at offset 512 of argument 1 'in' (size 512)
    for (int i = 0; i < n; i++)
        sum += in[ID - 1]; //! out of bounds: work-item (0) reads 4 bytes at offset -4 of argument 1 'in' (size 512)
    out[ID + 1] = sum; //! out of bounds: work-item (127) writes 4 bytes at offset 512 of argument 0 'out' (size 512)
}

kernel void far_away(ARGUMENTS)
{
    long far = ID == 77 ? 1L << 30 : 0; /* the offset's low 32 bits are in bounds */
    out[ID + far] = 1; //! out of bounds: work-item (77) writes 4 bytes at offset 4294967604 of argument 0 *
    int scattered = in[in[ID] == 9 ? INT_MIN : in[ID]]; //! out of bounds: work-item (9) reads 4 bytes at offset -8589934592 of *
    out[ID] += scattered;
    if (ID == 5)
        out[in - out] = 0; //! out of bounds: work-item (5) writes 4 bytes at offset * of argument 0 *
}

kernel void partly_outside(ARGUMENTS)
{
    if (ID < 43)
        ((global triple *)out)[ID] = ((global triple *)in)[0]; //! out of bounds: work-item (42) writes 12 bytes at offset 504 of argument 0 *
    if (ID == 3)
        out[0] = vload4(0, in + n - 3).w; //! out of bounds: work-item (3) reads 16 bytes at offset 500 of argument 1 *
    atomic_inc(out + ID + ID / 127); //! out of bounds: work-item (127) atomically accesses 4 bytes at offset 512 of *
}

kernel void read_only_memory(ARGUMENTS)
{
    if (ID == 70)
        in[ID] = -1; //! write to read-only memory: work-item (70) writes 4 bytes at offset 280 of argument 1 'in' (size 512)
    if (ID == 2)
        atomic_inc(in); //! write to read-only memory: work-item (2) atomically accesses 4 bytes at offset 0 of *
}

kernel void variables(ARGUMENTS)
{
    local int tile[64];
    int own[4] = {1, 2, 3, 4}, pair[2] = {0};
    tile[LOCAL_ID + 1] = 1; //! out of bounds: work-item (*) writes 4 bytes at offset 256 of local variable 'tile' (size 256)
    scratch[LOCAL_ID - 1] = 1; //! out of bounds: work-item (*) writes 4 bytes at offset -4 of argument 2 'scratch' (size 256)
    own[ID == 6 ? 4 : 0] = 9; //! out of bounds: work-item (6) writes 4 bytes at offset 16 of private variable 'own' (size 16)
    *(pair + 2) = 1; //! out of bounds: work-item (*) writes 4 bytes at offset 8 of private variable 'pair' (size 8)
    out[ID] = own[ID % 4] + primes[ID == 8 ? 5 : 0]; //! out of bounds: work-item (8) reads 4 bytes at offset 20 of constant 'primes' (size 20)
    if (ID == 4)
        counters[ID] = 1; //! out of bounds: work-item (4) writes 4 bytes at offset 16 of global variable 'counters' (size 16)
}

static int sum_of(const int *values, int count)
{
    int sum = 0;
    for (const int *end = values + count; values < end; values++)
        sum += *values; //! out of bounds: work-item (1) reads 4 bytes at offset 12 of private variable 'three' (size 12)
    return sum;
}

kernel void through_a_generic_pointer(ARGUMENTS)
{
    int three[3] = {ID, ID, ID};
    out[ID] = sum_of(ID % 2 ? (const int *)three : (const int *)in, ID == 1 ? 4 : 3);
}

kernel void null_pointer(ARGUMENTS)
{
    global int *table[2] = {out, 0};
    table[ID == 9][ID] = 1; //! invalid pointer: work-item (9) writes 4 bytes at address 0x24
}

kernel void endless_search(ARGUMENTS)
{
    long i = 0;
    while (in[i] != -1) //! out of bounds: work-item (*) reads 4 bytes at offset 512 of argument 1 *
        i++;
    out[ID] = i;
}
