/* The source of punned.bin, of format version 1, whose bitcode has type-based alias metadata that
 * it did not ask for. That file must never change. The result is 9. */
kernel void k(global int *out)
{
    global short *halves = (global short *)out + *out;
    *out = 1;
    *halves = 8;
    *out += 1;
}
