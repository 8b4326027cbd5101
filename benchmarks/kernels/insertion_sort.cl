// Many short segments, each sorted by one work-item with an insertion sort in a private array.
//: global 16384
//: out float 32*16384
//: in float 32*16384 0 1000
#define SEGMENT 32

kernel void run(global float *sorted, global const float *values)
{
    const size_t base = get_global_id(0) * SEGMENT;
    float a[SEGMENT];

    for (int i = 0; i < SEGMENT; i++) {
        float key = values[base + i];
        int j = i - 1;
        while (j >= 0 && a[j] > key) {
            a[j + 1] = a[j];
            j--;
        }
        a[j + 1] = key;
    }
    for (int i = 0; i < SEGMENT; i++)
        sorted[base + i] = a[i];
}
