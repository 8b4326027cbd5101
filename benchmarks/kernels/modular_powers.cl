// Fermat's test of many numbers, by squaring and multiplying in 64 bits.
//: global 32768
//: out uint 32768
//: in uint 32768 1000 2000000000
kernel void run(global uint *residues, global const uint *numbers)
{
    ulong modulus = numbers[get_global_id(0)] | 1, base = 2, result = 1;
    for (ulong exponent = modulus - 1; exponent; exponent >>= 1) {
        if (exponent & 1)
            result = result * base % modulus;
        base = base * base % modulus;
    }
    residues[get_global_id(0)] = result;
}
