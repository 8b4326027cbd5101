/* The built-in kernels. Matrices are dense and stored row by row. */

#ifdef WITH_weft_matrix_multiply
/* product = left * right, over a range of (the product's columns, its rows). `inner` is the number of
 * columns of `left` and of rows of `right`. */
kernel void weft_matrix_multiply(global const float *left, global const float *right,
                                 global float *product, uint inner)
{
    size_t column = get_global_id(0), row = get_global_id(1), columns = get_global_size(0);
    float sum = 0;
    for (size_t k = 0; k < inner; k++)
        sum += left[row * inner + k] * right[k * columns + column];
    product[row * columns + column] = sum;
}
#endif

#ifdef WITH_weft_sum
/* One work-item for each row of `length` values. Adding in double keeps a long row accurate. */
kernel void weft_sum(global const float *values, global float *sums, ulong length)
{
    global const float *row = values + get_global_id(0) * length;
    double8 lanes = 0;
    for (size_t i = 0; i < length / 8; i++)
        lanes += convert_double8(vload8(i, row));
    double4 halves = lanes.lo + lanes.hi;
    double sum = halves.x + halves.y + halves.z + halves.w;
    for (size_t i = length - length % 8; i < length; i++)
        sum += row[i];
    sums[get_global_id(0)] = (float)sum;
}
#endif

#ifdef WITH_weft_prefix_sum
/* One work-item for each row of `length` values. Each sum includes its own value, and the two
 * buffers may be the same. */
kernel void weft_prefix_sum(global const float *values, global float *sums, ulong length)
{
    size_t first = get_global_id(0) * length;
    double sum = 0;
    for (size_t i = first; i < first + length; i++) {
        sum += values[i];
        sums[i] = (float)sum;
    }
}
#endif
