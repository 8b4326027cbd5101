// Max pooling with a run-time window and stride, on a 3D range of columns, rows and channels.
// bytes: 20*56*56*384
//: global 56 56 384
//: out float 56*56*384
//: in float 112*112*384 -1 1
//: value int 112
//: value int 112
//: value int 3
//: value int 2
//: value int 1
__kernel void run(__global float *top, __global const float *bottom, const int height,
                  const int width, const int window, const int stride, const int pad)
{
    const int ox = get_global_id(0), oy = get_global_id(1), channel = get_global_id(2);
    const int x0 = max(ox * stride - pad, 0), x1 = min(ox * stride - pad + window, width);
    const int y0 = max(oy * stride - pad, 0), y1 = min(oy * stride - pad + window, height);

    bottom += channel * height * width;
    float largest = -FLT_MAX;
    for (int y = y0; y < y1; ++y)
        for (int x = x0; x < x1; ++x)
            largest = fmax(largest, bottom[y * width + x]);
    top[(channel * get_global_size(1) + oy) * get_global_size(0) + ox] = largest;
}
