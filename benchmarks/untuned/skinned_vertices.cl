// Blends four bones' matrices for each vertex.
//: global 262144
//: out float 262144*4
//: in float 262144*4 -1 1
//: in uchar 262144*4 0 48
//: in float 262144*4 0 0.5
//: in float 48*12 -1 1
//: tolerance 1e-4
kernel void run(global float4 *moved, global const float4 *vertices, global const uchar *bones,
                global const float *weights, constant float4 *matrices)
{
    size_t i = get_global_id(0);
    float4 vertex = (float4)(vertices[i].xyz, 1), sum = 0;
    for (int k = 0; k < 4; k++) {
        constant float4 *rows = matrices + 3 * bones[4 * i + k];
        sum += weights[4 * i + k] * (float4)(dot(rows[0], vertex), dot(rows[1], vertex), dot(rows[2], vertex), 1);
    }
    moved[i] = sum;
}
