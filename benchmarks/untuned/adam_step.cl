// One step of the Adam optimizer, in place.
//: global 1024*1024
//: out float 1024*1024 -1 1
//: out float 1024*1024 -1 1
//: out float 1024*1024 0.1 1
//: in float 1024*1024 -1 1
//: value int 7
//: value ulong 1048000
//: tolerance 1e-4
kernel void run(global float *weights, global float *mean, global float *variance, global const float *gradient,
                int step, ulong count)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    mean[i] = 0.9f * mean[i] + 0.1f * gradient[i];
    variance[i] = 0.999f * variance[i] + 0.001f * gradient[i] * gradient[i];
    weights[i] -= 0.01f * mean[i] / (1 - pown(0.9f, step)) / (sqrt(variance[i] / (1 - pown(0.999f, step))) + 1e-8f);
}
