kernel void k(global int *out)
{
    if (*out)
        printf("%d is not zero\n", *out);
    *out += 11;
}
