// Particles as an array of structs, copied by value, under gravity and drag with a bouncing floor.
// bytes: 64*1000000
//: global 1000000
//: tolerance 1e-4
//: mismatches 1e-5
//: out float 8*1000000 0.1 2
//: value float 0.25
//: value int 1000000
typedef struct { float x, y, z; } Vec3;

typedef struct {
    Vec3 pos;
    Vec3 vel;
    float mass;
    float age;
} Particle;

Vec3 addScaled(Vec3 a, Vec3 b, float s)
{
    Vec3 r = {a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
    return r;
}

void bounce(Particle *p)
{
    if (p->pos.y < 0.0f) {
        p->pos.y = -p->pos.y;
        p->vel.y *= -0.8f;
    }
}

__kernel void run(__global Particle *particles, float dt, int count)
{
    int id = get_global_id(0);
    if (id >= count) return;

    Particle p = particles[id];
    float speed = sqrt(p.vel.x * p.vel.x + p.vel.y * p.vel.y + p.vel.z * p.vel.z);
    p.vel = addScaled(p.vel, p.vel, -0.05f * speed * dt / p.mass);
    p.vel.y -= 9.81f * dt;
    p.pos = addScaled(p.pos, p.vel, dt);
    bounce(&p);
    p.age += dt;
    particles[id] = p;
}
