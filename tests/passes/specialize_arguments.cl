// RUN: --cpu znver3 --offer 1=3

// CHECK-LABEL: ; kernel stride
// CHECK: mul i32 %{{.*}}, 3
kernel void stride(global int *out, int n) { out[(int)get_global_id(0) * n] = 0; }

// CHECK-LABEL: ; kernel loop_length
// CHECK: icmp slt i32 %{{.*}}, 3
kernel void loop_length(global int *out, int n)
{
    for (int j = 0; j < n; j++)
        out[j] = 0;
}

// CHECK-LABEL: ; kernel plain_data
// CHECK: store i32 %
kernel void plain_data(global int *out, int n) { out[get_global_id(0)] = n; }
