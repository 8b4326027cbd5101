// The place of each row's largest value, by a group for each row.
//: global 2048*64
//: local 64
//: out int 2048
//: in float 2048*1000 -1 1
//: value int 1000
kernel void run(global int *places, global const float *rows, int length)
{
    local float values[64];
    local int indices[64];
    int me = get_local_id(0), index = -1;
    float best = -INFINITY;
    rows += get_group_id(0) * length;
    for (int i = me; i < length; i += get_local_size(0))
        if (rows[i] > best) {
            best = rows[i];
            index = i;
        }
    values[me] = best;
    indices[me] = index;
    for (int span = get_local_size(0) / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < span && values[me + span] > values[me]) {
            values[me] = values[me + span];
            indices[me] = indices[me + span];
        }
    }
    if (!me)
        places[get_group_id(0)] = indices[0];
}
