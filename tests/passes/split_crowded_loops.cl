// Sixteen sums crowd 16 registers, and not 32.
// RUN: --cpu znver3
// RUN-ROOMY: --cpu znver4

// CHECK: {{^}}partition:
// ROOMY-NOT: {{^}}partition:
kernel void sums(global float16 *y, float a, int n)
{
    float16 sum = y[get_global_id(0)];
    for (int j = 0; j < n; j++)
        sum = sum * a + 1;
    y[get_global_id(0)] = sum;
}
