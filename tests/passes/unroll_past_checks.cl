// RUN: --cpu znver3 --flags all-checks --local 64

// CHECK-LABEL: ; kernel sorts
// CHECK-NOT: alloca
kernel void sorts(global int *values)
{
    int window[6];
    for (int i = 0; i < 6; i++)
        window[i] = i * (int)get_global_id(0) % 7;
    for (int i = 0; i < 3; i++)
        for (int j = i + 1; j < 6; j++)
            if (window[j] < window[i]) {
                int least = window[j];
                window[j] = window[i];
                window[i] = least;
            }
    values[get_global_id(0)] = window[2];
}
