/* Integer dot products as people write them out. */
#define BY_HAND(A, B)                                                                              \
    OVERLOADED int by_components(A p, B q)                                                         \
    {                                                                                              \
        return p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;                                      \
    }                                                                                              \
    OVERLOADED int by_vectors(A p, B q)                                                            \
    {                                                                                              \
        int4 products = convert_int4(p) * convert_int4(q);                                         \
        return (products.x + products.z) + (products.y + products.w);                              \
    }
BY_HAND(char4, char4)
BY_HAND(char4, uchar4)
BY_HAND(uchar4, char4)
BY_HAND(uchar4, uchar4)

OVERLOADED uint by_components(short2 p, short2 q)
{
    return (uint)(p.x * q.x) + (uint)(p.y * q.y);
}
