// RUN: --cpu znver3

// CHECK-LABEL: ; kernel reads_what_it_wrote
// CHECK: phi float
// CHECK: fadd
// CHECK-NOT: load float
kernel void reads_what_it_wrote(global float *rows, int n)
{
    int row = get_global_id(0);
    for (int j = 1; j < n; j++)
        rows[j * 512 + row] = rows[(j - 1) * 512 + row] + 1;
}

// CHECK-LABEL: ; kernel reads_an_older_row
// CHECK-NOT: phi float
kernel void reads_an_older_row(global float *rows, int n)
{
    int row = get_global_id(0);
    for (int j = 2; j < n; j++)
        rows[j * 512 + row] = rows[(j - 2) * 512 + row] + 1;
}

// CHECK-LABEL: ; kernel has_another_writer
// CHECK-NOT: phi float
kernel void has_another_writer(global float *rows, int n)
{
    int row = get_global_id(0);
    for (int j = 1; j < n; j++) {
        rows[j * 512 + row] = rows[(j - 1) * 512 + row] + 1;
        rows[j * n] = 0;
    }
}
