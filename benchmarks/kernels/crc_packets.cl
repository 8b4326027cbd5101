// A table-driven CRC-32 of one packet a work-item: a serial chain over bytes; a random table.
//: global 8192
//: out uint 8192
//: in uchar 1500*8192 0 256
//: in uint 8192 64 1501
//: in uint 256 0 4294967295
//: value ulong 1500
kernel void run(global uint *checksums, global const uchar *packets, global const uint *sizes,
                constant uint *table, ulong pitch)
{
    size_t packet = get_global_id(0);
    global const uchar *p = packets + packet * pitch;
    uint remaining = sizes[packet];
    uint crc = ~0u;

    while (remaining--)
        crc = table[(crc ^ *p++) & 0xFF] ^ (crc >> 8);
    checksums[packet] = ~crc;
}
