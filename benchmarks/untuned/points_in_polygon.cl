// Counts the crossings of a polygon's edges by a ray from each point.
//: global 131072
//: out int 131072
//: in float 131072*2 0 1
//: in float 64*2 0 1
//: value int 64
//: mismatches 0.001
kernel void run(global int *inside, global const float2 *points, global const float2 *corners, int count)
{
    float2 p = points[get_global_id(0)];
    bool is_inside = false;
    for (int i = 0, j = count - 1; i < count; j = i++) {
        float2 a = corners[i], b = corners[j];
        if ((a.y > p.y) != (b.y > p.y) && p.x < (b.x - a.x) * (p.y - a.y) / (b.y - a.y) + a.x)
            is_inside = !is_inside;
    }
    inside[get_global_id(0)] = is_inside;
}
