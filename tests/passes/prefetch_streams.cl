// RUN: --cpu znver3
// RUN-LARGE: --cpu znver3 --flags streaming

// CHECK-LABEL: ; kernel wide_records
// CHECK: call void @llvm.prefetch
// CHECK-NOT: call void @llvm.prefetch
kernel void wide_records(global float *y, global float *records)
{
    global float *record = records + 20 * get_global_id(0);
    y[get_global_id(0)] = record[0] * record[9] + record[19];
}

// CHECK-LABEL: ; kernel one_field_of_many
// CHECK-NOT: call void @llvm.prefetch
kernel void one_field_of_many(global float *y, global float *records)
{
    y[get_global_id(0)] = records[60 * get_global_id(0)];
}

// CHECK-LABEL: ; kernel neighbours
// CHECK-NOT: call void @llvm.prefetch
// LARGE-LABEL: ; kernel neighbours
// LARGE-COUNT-4: call void @llvm.prefetch
// LARGE-NOT: call void @llvm.prefetch
kernel void neighbours(global float *y, global float *x)
{
    size_t i = get_global_id(0);
    y[i] = x[i] + x[i + 1] + x[i + 4096] + x[i + 8192] + x[i + 12288];
}

// LARGE-LABEL: ; kernel few_streams
// LARGE-NOT: call void @llvm.prefetch
kernel void few_streams(global float *y, global float *x) { y[get_global_id(0)] += x[get_global_id(0)]; }
