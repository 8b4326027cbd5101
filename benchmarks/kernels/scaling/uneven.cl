// A chain of integer operations whose length rises from the first group to the last.
//: global 16384*$cpus
//: local 64
//: out uint 16384*$cpus
//: value uint 2000
kernel void run(global uint *hashes, uint most_rounds)
{
    uint hash = get_global_id(0), rounds = most_rounds * get_group_id(0) / get_num_groups(0);
    for (uint i = 0; i < rounds; i++)
        hash = (hash ^ hash >> 15) * 2654435761u + i;
    hashes[get_global_id(0)] = hash;
}
