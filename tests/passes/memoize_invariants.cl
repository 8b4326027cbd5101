// RUN: --cpu znver3 --local 64

// CHECK-LABEL: ; kernel follows_the_local_id
// CHECK: [[ENTRY:%[0-9]+]] = load float, ptr addrspace(3)
// CHECK: phi float [ [[ENTRY]]
// CHECK: call float @weft.math
// CHECK: store float {{.*}} !weft.repeatable
kernel void follows_the_local_id(global float *data)
{
    data[get_global_id(0)] *= sin(0.1f * get_local_id(0));
}

// CHECK-LABEL: ; kernel follows_the_round
// CHECK: !weft.repeatable
kernel void follows_the_round(global float *data, float rate, int n)
{
    for (int i = 0; i < n; i++)
        data[get_global_id(0)] += exp(-rate * i);
}

// CHECK-LABEL: ; kernel follows_the_group
// CHECK-NOT: !weft.repeatable
kernel void follows_the_group(global float *data)
{
    data[get_global_id(0)] *= sin(0.1f * get_group_id(0));
}

// CHECK-LABEL: ; kernel follows_memory
// CHECK-NOT: !weft.repeatable
kernel void follows_memory(global float *data)
{
    data[get_global_id(0)] *= sin(data[0]);
}

// CHECK-LABEL: ; kernel one_call_for_several_values
// CHECK: call float @weft.math
// CHECK-NOT: call float @weft.math
kernel void one_call_for_several_values(global float *data)
{
    float w = cos(0.1f * get_local_id(0));
    data += 3 * get_global_id(0);
    data[0] *= w * 3;
    data[1] *= w * w;
    data[2] *= w * w * w;
}
