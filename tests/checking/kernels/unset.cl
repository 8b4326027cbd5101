/* Local and private memory that was never written, copied and used. reports.h says how these run. */
#define ID ((int)get_global_id(0))
#define LOCAL_ID ((int)get_local_id(0))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)

typedef struct {
    char tag;
    short count;
} padded;

static padded make_padded(int count)
{
    padded made;
    made.tag = 1;
    made.count = count;
    return made;
}

kernel void right_copies(ARGUMENTS)
{
    local padded records[64];
    records[LOCAL_ID] = make_padded(ID);
    BARRIER;
    padded other = records[63 - LOCAL_ID];
    if (other.count > 5)
        ((global padded *)out)[ID] = other;
    else
        out[ID] = scratch[LOCAL_ID];
}

kernel void right_unused_garbage(ARGUMENTS)
{
    int best, seen = 0, list[8];
    for (int i = 0; i < ID % 8; i++) {
        list[i] = in[i];
        if (!seen || list[i] > best)
            best = list[i];
        seen = 1;
    }
    int4 part, sum;
    part.xy = ID;
    sum = part + scratch[LOCAL_ID] * (int4)(0, 0, 1, 1);
    int4 chosen = (int4)(-1, -1, 0, 0) ? sum : (int4)(n);
    out[ID] = (seen ? best + list[0] : 0) + chosen.x + chosen.w;
}

kernel void right_flag_that_is_already_set(ARGUMENTS)
{
    bool is_stale = n > 0;
    for (int i = LOCAL_ID; i < 64; i += 16)
        if (scratch[i] != in[i])
            is_stale = true;
    if (is_stale)
        out[ID] = 1;
}

static void set(int *to, int value)
{
    *to = value;
}

kernel void right_indirect_stores(ARGUMENTS)
{
    int one, other, direct, *table[2] = {&one, &other};
    for (int i = 0; i < 2; i++)
        *table[(ID + i) % 2] = i;
    set(&direct, ID);
    float whole, fraction = modf((float)ID, &whole);
    event_t copy = async_work_group_copy(scratch, in, 64, 0);
    wait_group_events(1, &copy);
    out[ID] = one + other + direct + whole + fraction + scratch[63 - LOCAL_ID];
}

kernel void scalar_variable(ARGUMENTS)
{
    int sum;
    for (int i = 0; i < n; i++)
        sum += in[i];
    out[ID] = sum; //! uninitialized value: work-item (*) stores a result computed from unset bytes of private variable 'sum'
}

kernel void private_array(ARGUMENTS)
{
    int places[40];
    for (int i = 0; i < 39; i++)
        places[i] = i;
    out[ID] = in[places[ID == 7 ? 39 : ID % 39]]; //! uninitialized value: work-item (7) computes an address from unset bytes of private variable 'places'
}

kernel void new_in_each_round(ARGUMENTS)
{
    for (int i = 0; i < n; i++) {
        int limit[2];
        if (i == 0 || ID != 9)
            limit[in[ID] % 2] = 3;
        if (limit[ID % 2] > i) //! uninitialized value: work-item (9) branches on unset bytes of private variable 'limit'
            out[ID] = i;
    }
}

kernel void left_by_another_group(ARGUMENTS)
{
    if (ID != 100)
        scratch[LOCAL_ID] = in[ID];
    for (int step = 32; step; step /= 2) {
        BARRIER;
        if (LOCAL_ID < step)
            scratch[LOCAL_ID] += scratch[LOCAL_ID + step];
    }
    if (LOCAL_ID == 0)
        out[ID] = scratch[0]; //! uninitialized value: work-item (64) stores a result computed from unset bytes of local memory
}

kernel void counter_without_a_start(ARGUMENTS)
{
    local int count;
    atomic_inc(&count); //! uninitialized value: work-item (*) makes an atomic update with unset bytes of local memory
}

kernel void member_and_component(ARGUMENTS)
{
    padded record;
    record.tag = 1;
    float4 vector;
    vector.xyz = ID;
    out[ID] = record.tag + record.count; //! uninitialized value: * private variable 'record'
    out[ID] += length(vector); //! uninitialized value: * private variable 'vector'
}
