// Next to nothing, in enough groups for every CPU.
//: global 64*64*$cpus
//: local 64
//: out uint 64*$cpus
kernel void run(global uint *marks)
{
    if (get_local_id(0) == 0)
        marks[get_group_id(0)] = 1;
}
