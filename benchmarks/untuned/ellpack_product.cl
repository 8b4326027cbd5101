// A sparse product in ELLPACK form, with a length for each row.
//: global 65536
//: local 128
//: out float 65536
//: in float 65536*24 -1 1
//: in int 65536*24 0 65536
//: in int 65536 12 25
//: in float 65536 -1 1
//: value int 65536
//: tolerance 1e-4
kernel void run(global float *y, global const float *values, global const int *columns,
                global const int *lengths, global const float *x, int rows)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0;
    for (int k = 0, length = lengths[row]; k < length; k++)
        sum += values[k * rows + row] * x[columns[k * rows + row]];
    y[row] = sum;
}
