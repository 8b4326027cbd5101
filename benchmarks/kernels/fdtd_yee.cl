// Electric-field update of a 3D Yee grid with per-cell materials.
//: global 128 128 96
//: tolerance 1e-4
//: out float 128*128*96 -1 1
//: out float 128*128*96 -1 1
//: out float 128*128*96 -1 1
//: in float 128*128*96 -1 1
//: in float 128*128*96 -1 1
//: in float 128*128*96 -1 1
//: in uchar 128*128*96 0 8
//: in float 16 0.2 1
#define AT(i, j, k) ((i) + nx * ((j) + ny * (k)))
kernel void run(global float *ex, global float *ey, global float *ez, global const float *hx,
                global const float *hy, global const float *hz, global const uchar *material,
                constant float2 *coeff)
{
    const size_t i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
    const size_t nx = get_global_size(0), ny = get_global_size(1);
    const size_t c = AT(i, j, k);
    const float2 m = coeff[material[c]];
    if (j > 0 && k > 0)
        ex[c] = m.x * ex[c] + m.y * (hz[c] - hz[AT(i, j - 1, k)] - hy[c] + hy[AT(i, j, k - 1)]);
    if (i > 0 && k > 0)
        ey[c] = m.x * ey[c] + m.y * (hx[c] - hx[AT(i, j, k - 1)] - hz[c] + hz[AT(i - 1, j, k)]);
    if (i > 0 && j > 0)
        ez[c] = m.x * ez[c] + m.y * (hy[c] - hy[AT(i - 1, j, k)] - hx[c] + hx[AT(i, j - 1, k)]);
}
