// Moves small spheres through a scene of mixed distance-field colliders, with soft contacts.
//: global 16384
//: local 64
//: options -cl-fast-relaxed-math
//: tolerance 5e-3
//: mismatches 0.002
//: out float 4*16384 -1 1
//: out float 4*16384 -1 1
//: in float 12*8 -1 1
//: in int 16384 0 3
//: value int 12
//: value int 4
//: value float 0.004
enum Shape { SPHERE, BOX, CAPSULE, TORUS, CYLINDER, SHAPE_COUNT };

typedef struct {
    float4 centre;
    float4 rotation;
} Collider;

typedef struct {
    float stiffness;
    float damping;
    float friction;
    float radius;
} Material;

typedef struct {
    float3 normal;
    float depth;
} Contact;

__constant Material materials[3] = {
    {300.0f, 2.0f, 0.3f, 0.02f},
    {150.0f, 5.0f, 0.6f, 0.04f},
    {500.0f, 1.0f, 0.1f, 0.03f},
};

static float3 quat_rotate(float4 q, float3 v)
{
    float3 t = 2.0f * cross(q.xyz, v);
    return v + q.w * t + cross(q.xyz, t);
}

static float4 quat_conjugate(float4 q)
{
    return (float4)(-q.xyz, q.w);
}

static float box_distance(float3 p, float3 extent)
{
    float3 d = fabs(p) - extent;
    float inside = fmin(fmax(d.x, fmax(d.y, d.z)), 0.0f);
    return length(fmax(d, 0.0f)) + inside;
}

static float capsule_distance(float3 p, float half_length, float radius)
{
    p.y -= clamp(p.y, -half_length, half_length);
    return length(p) - radius;
}

static float torus_distance(float3 p, float major, float minor)
{
    float2 q = (float2)(length(p.xz) - major, p.y);
    return length(q) - minor;
}

static float cylinder_distance(float3 p, float radius, float half_height)
{
    float2 d = (float2)(length(p.xz) - radius, fabs(p.y) - half_height);
    return fmin(fmax(d.x, d.y), 0.0f) + length(fmax(d, 0.0f));
}

static float shape_distance(int shape, float3 p, float size)
{
    switch (shape) {
    case SPHERE:
        return length(p) - size;
    case BOX:
        return box_distance(p, size * (float3)(1.0f, 0.6f, 0.8f));
    case CAPSULE:
        return capsule_distance(p, size, 0.5f * size);
    case TORUS:
        return torus_distance(p, size, 0.35f * size);
    default:
        return cylinder_distance(p, 0.7f * size, size);
    }
}

static bool collide(__global const Collider *c, int shape, float3 p, float radius, Contact *hit)
{
    float size = 0.4f + 0.1f * c->centre.w;
    float3 offset = p - c->centre.xyz;
    if (length(offset) > 1.6f * size + radius)
        return false;

    float4 q = normalize(c->rotation);
    float3 at = quat_rotate(quat_conjugate(q), offset);
    float d = shape_distance(shape, at, size);
    if (d >= radius)
        return false;

    const float2 e = (float2)(0.01f, 0.0f);
    float3 gradient;
    gradient.x = shape_distance(shape, at + e.xyy, size) - d;
    gradient.y = shape_distance(shape, at + e.yxy, size) - d;
    gradient.z = shape_distance(shape, at + e.yyx, size) - d;
    hit->normal = quat_rotate(q, gradient / (length(gradient) + 1e-5f));
    hit->depth = radius - d;
    return true;
}

static float3 contact_force(const Contact *hit, float3 v, Material m)
{
    float approach = dot(v, hit->normal);
    float push = fmax(hit->depth * (m.stiffness - 10.0f * m.damping * approach), 0.0f);
    float3 slip = v - approach * hit->normal;
    return push * (hit->normal - m.friction * slip * rsqrt(dot(slip, slip) + 0.01f));
}

__kernel void run(__global float4 *position, __global float4 *velocity, __global const Collider *scene,
                  __global const int *kind, int colliders, int substeps, float dt)
{
    const size_t id = get_global_id(0);
    const Material m = materials[kind[id]];
    float3 p = position[id].xyz;
    float3 v = velocity[id].xyz;

    for (int s = 0; s < substeps; s++) {
        float3 force = (float3)(0.0f, -9.81f, 0.0f) - 0.1f * length(v) * v;
        Contact hit;

        for (int c = 0; c < colliders; c++) {
            if (collide(&scene[c], c % SHAPE_COUNT, p, m.radius, &hit))
                force += contact_force(&hit, v, m);
        }

        if (p.y < m.radius - 1.0f) {
            hit.normal = (float3)(0.0f, 1.0f, 0.0f);
            hit.depth = m.radius - 1.0f - p.y;
            force += contact_force(&hit, v, m);
        }

        v += dt * force;
        p += dt * v;
    }

    position[id].xyz = p;
    velocity[id].xyz = v;
}
