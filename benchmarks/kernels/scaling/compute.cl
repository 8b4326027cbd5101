// The same chain of integer operations in every work-item.
//: global 16384*$cpus
//: local 64
//: out uint 16384*$cpus
//: value uint 1000
kernel void run(global uint *hashes, uint rounds)
{
    uint hash = get_global_id(0);
    for (uint i = 0; i < rounds; i++)
        hash = (hash ^ hash >> 15) * 2654435761u + i;
    hashes[get_global_id(0)] = hash;
}
