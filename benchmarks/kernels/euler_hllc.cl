// One finite-volume step of 2D compressible flow with limited slopes and HLLC fluxes.
//: global 384 384
//: local 16 8
//: tolerance 1e-3
//: out float 4*384*384
//: in float 384*384 0.8 1.6
//: in float 2*384*384 -1.4 1.4
//: in float 384*384 0.7 1.5
//: value int 384
//: value int 384
//: value float 0.05
#define GAMMA 1.4f

typedef struct {
    float rho;
    float u;
    float v;
    float p;
} Primitive;

typedef struct {
    __global const float *rho;
    __global const float2 *velocity;
    __global const float *pressure;
    int nx;
    int ny;
} Grid;

/* Walls are reflective: a ghost cell mirrors its interior twin. */
Primitive fetch(const Grid *g, int i, int j)
{
    float2 flip = (float2)(1.0f, 1.0f);
    if (i < 0) {
        i = -1 - i;
        flip.x = -1.0f;
    } else if (i >= g->nx) {
        i = 2 * g->nx - 1 - i;
        flip.x = -1.0f;
    }
    if (j < 0) {
        j = -1 - j;
        flip.y = -1.0f;
    } else if (j >= g->ny) {
        j = 2 * g->ny - 1 - j;
        flip.y = -1.0f;
    }
    int cell = j * g->nx + i;
    float2 vel = g->velocity[cell] * flip;
    Primitive w = {g->rho[cell], vel.x, vel.y, g->pressure[cell]};
    return w;
}

float minmod(float a, float b)
{
    if (a * b <= 0.0f)
        return 0.0f;
    return fabs(a) < fabs(b) ? a : b;
}

Primitive extrapolate(Primitive l, Primitive c, Primitive r, float side)
{
    Primitive w;
    w.rho = c.rho + side * minmod(c.rho - l.rho, r.rho - c.rho);
    w.u = c.u + side * minmod(c.u - l.u, r.u - c.u);
    w.v = c.v + side * minmod(c.v - l.v, r.v - c.v);
    w.p = c.p + side * minmod(c.p - l.p, r.p - c.p);
    return w;
}

float4 conserved(Primitive w)
{
    float kinetic = 0.5f * w.rho * (w.u * w.u + w.v * w.v);
    return (float4)(w.rho, w.rho * w.u, w.rho * w.v, w.p / (GAMMA - 1.0f) + kinetic);
}

float4 physical_flux(Primitive w)
{
    float4 f = conserved(w) * w.u;
    f.y += w.p;
    f.w += w.p * w.u;
    return f;
}

float4 star_flux(Primitive w, float s, float contact)
{
    float4 q = conserved(w);
    float scale = w.rho * (s - w.u) / (s - contact);
    float4 star;
    star.x = scale;
    star.y = scale * contact;
    star.z = scale * w.v;
    star.w = scale * (q.w / w.rho + (contact - w.u) * (contact + w.p / (w.rho * (s - w.u))));
    return physical_flux(w) + s * (star - q);
}

float4 hllc(Primitive l, Primitive r)
{
    float cl = sqrt(GAMMA * l.p / l.rho);
    float cr = sqrt(GAMMA * r.p / r.rho);
    float sl = fmin(l.u - cl, r.u - cr);
    float sr = fmax(l.u + cl, r.u + cr);

    if (sl >= 0.0f)
        return physical_flux(l);
    if (sr <= 0.0f)
        return physical_flux(r);

    float ml = l.rho * (sl - l.u);
    float mr = r.rho * (sr - r.u);
    float contact = (r.p - l.p + ml * l.u - mr * r.u) / (ml - mr);
    if (contact >= 0.0f)
        return star_flux(l, sl, contact);
    return star_flux(r, sr, contact);
}

/* Net outflow of the middle cell of a line of five. */
float4 sweep(const Primitive *w)
{
    float4 face[2];
    for (int f = 0; f < 2; f++) {
        Primitive left = extrapolate(w[f], w[f + 1], w[f + 2], 0.5f);
        Primitive right = extrapolate(w[f + 1], w[f + 2], w[f + 3], -0.5f);
        face[f] = hllc(left, right);
    }
    return face[1] - face[0];
}

__kernel void run(__global float4 *next, __global const float *rho, __global const float2 *velocity,
                  __global const float *pressure, int nx, int ny, float dt_over_dx)
{
    int i = get_global_id(0);
    int j = get_global_id(1);
    if (i >= nx || j >= ny)
        return;

    Grid grid = {rho, velocity, pressure, nx, ny};
    Primitive line[5];

    for (int k = 0; k < 5; k++)
        line[k] = fetch(&grid, i + k - 2, j);
    float4 q = conserved(line[2]) - dt_over_dx * sweep(line);

    /* The same solver serves the y direction once the velocities are swapped. */
    for (int k = 0; k < 5; k++) {
        line[k] = fetch(&grid, i, j + k - 2);
        float t = line[k].u;
        line[k].u = line[k].v;
        line[k].v = t;
    }
    q -= dt_over_dx * sweep(line).xzyw;

    next[j * nx + i] = q;
}
