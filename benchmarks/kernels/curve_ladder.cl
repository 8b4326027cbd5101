// Montgomery ladder over the field of 2^255 - 19, on 32-bit scalars with eight 32-bit limbs.
//: global 1024
//: local 32
//: out uint 16*1024
//: in uint 8*1024 0 4294967296
//: in uint 1024 0 4294967296
//: value int 32
#define LIMBS 8

typedef uint u32;
typedef ulong u64;

/* Values stay below 2^256 and are not fully reduced. */
typedef struct {
    u32 v[LIMBS];
} fe;

void fe_set(fe *r, u32 x)
{
    r->v[0] = x;
    for (int i = 1; i < LIMBS; i++)
        r->v[i] = 0;
}

/* 2^256 is 38 in the field, so a carry out of the top comes back in at the bottom. */
void fe_fold(fe *r, u64 carry)
{
    carry *= 38;
    for (int i = 0; i < LIMBS; i++) {
        carry += r->v[i];
        r->v[i] = (u32)carry;
        carry >>= 32;
    }
    r->v[0] += 38 * (u32)carry;
}

void fe_add(fe *r, const fe *a, const fe *b)
{
    u64 carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry += (u64)a->v[i] + b->v[i];
        r->v[i] = (u32)carry;
        carry >>= 32;
    }
    fe_fold(r, carry);
}

void fe_sub(fe *r, const fe *a, const fe *b)
{
    u32 borrow = 0;
    for (int i = 0; i < LIMBS; i++) {
        u64 d = (u64)a->v[i] - b->v[i] - borrow;
        r->v[i] = (u32)d;
        borrow = (u32)(d >> 63);
    }
    if (borrow) {
        borrow = 38;
        for (int i = 0; i < LIMBS; i++) {
            u64 d = (u64)r->v[i] - borrow;
            r->v[i] = (u32)d;
            borrow = (u32)(d >> 63);
        }
        r->v[0] -= 38 * borrow;
    }
}

void fe_mul(fe *r, const fe *a, const fe *b)
{
    u32 wide[2 * LIMBS] = {0};
#pragma unroll
    for (int i = 0; i < LIMBS; i++) {
        u64 carry = 0;
#pragma unroll
        for (int j = 0; j < LIMBS; j++) {
            carry += (u64)a->v[i] * b->v[j] + wide[i + j];
            wide[i + j] = (u32)carry;
            carry >>= 32;
        }
        wide[i + LIMBS] = (u32)carry;
    }
    u64 carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry += (u64)wide[i + LIMBS] * 38 + wide[i];
        r->v[i] = (u32)carry;
        carry >>= 32;
    }
    fe_fold(r, carry);
}

void fe_scale(fe *r, const fe *a, u32 k)
{
    u64 carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry += (u64)a->v[i] * k;
        r->v[i] = (u32)carry;
        carry >>= 32;
    }
    fe_fold(r, carry);
}

void fe_swap_if(fe *a, fe *b, u32 bit)
{
    u32 mask = 0u - bit;
    for (int i = 0; i < LIMBS; i++) {
        u32 t = mask & (a->v[i] ^ b->v[i]);
        a->v[i] ^= t;
        b->v[i] ^= t;
    }
}

void ladder_step(fe *x2, fe *z2, fe *x3, fe *z3, const fe *x1)
{
    fe a, b, c, d, e;
    fe_add(&a, x2, z2);
    fe_sub(&b, x2, z2);
    fe_add(&c, x3, z3);
    fe_sub(&d, x3, z3);
    fe_mul(&d, &d, &a);
    fe_mul(&c, &c, &b);
    fe_mul(&a, &a, &a);
    fe_mul(&b, &b, &b);
    fe_add(x3, &d, &c);
    fe_mul(x3, x3, x3);
    fe_sub(z3, &d, &c);
    fe_mul(z3, z3, z3);
    fe_mul(z3, z3, x1);
    fe_mul(x2, &a, &b);
    fe_sub(&e, &a, &b);
    fe_scale(z2, &e, 121665);
    fe_add(z2, z2, &a);
    fe_mul(z2, z2, &e);
}

__kernel void run(__global fe *result, __global const fe *points, __global const u32 *scalars, int bits)
{
    const u32 gid = get_global_id(0);
    const u32 k = scalars[gid];
    fe x1 = points[gid], x3 = x1, x2, z2, z3;
    fe_set(&x2, 1);
    fe_set(&z2, 0);
    fe_set(&z3, 1);

    for (int t = bits - 1; t >= 0; t--) {
        u32 bit = (k >> t) & 1;
        fe_swap_if(&x2, &x3, bit);
        fe_swap_if(&z2, &z3, bit);
        ladder_step(&x2, &z2, &x3, &z3, &x1);
        fe_swap_if(&x2, &x3, bit);
        fe_swap_if(&z2, &z3, bit);
    }
    result[2 * gid] = x2;
    result[2 * gid + 1] = z2;
}
