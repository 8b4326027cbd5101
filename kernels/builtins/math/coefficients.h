/* Constants and polynomials. coefficients.sollya prints this file. */
#pragma once

#if IS_FLOAT
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define LOG10_2_HIGH 0x1.344p-2f
#define LOG10_2_LOW 0x1.3509f6p-18f
#define LOG2E_HIGH 0x1.715476p0f
#define LOG2E_LOW 0x1.4ae0bep-26f
#define PI_HIGH 0x1.921fb4p1f
#define PI_LOW 0x1.4442dp-23f
#define PI_LOWEST 0x1.846988p-47f
/* Relative error: 156% of 2^-24. */
POLYNOMIAL(exp_terms, 0x1.0fa0ap-7f,
           THEN(0x1.573afep-5f) THEN(0x1.555a8p-3f) THEN(0x1.fffdc4p-2f) THEN(0x1.fffff6p-1f))
/* Relative error: 161% of 2^-24. */
POLYNOMIAL(exp2_terms, 0x1.5bfe92p-10f,
           THEN(0x1.3cebdp-7f) THEN(0x1.c6b69ap-5f) THEN(0x1.ebf9b8p-3f) THEN(0x1.62e42ap-1f))
/* Relative error: 5% of 2^-24. */
POLYNOMIAL(exp10_terms, 0x1.a495d6p-3f,
           THEN(0x1.156bcap-1f) THEN(0x1.2bdbdcp0f) THEN(0x1.046f9ap1f) THEN(0x1.535248p1f)
               THEN(0x1.26bb1cp1f))
/* Relative error: 24% of 2^-24. */
POLYNOMIAL(expm1_terms, 0x1.6b7184p-10f,
           THEN(0x1.1227b8p-7f) THEN(0x1.555718p-5f) THEN(0x1.5554bp-3f) THEN(0x1.fffffep-2f))
/* Relative error: 23% of 2^-24. */
POLYNOMIAL(sinh_terms, 0x1.1227bap-7f, THEN(0x1.5554bp-3f))
/* Relative error: 1% of 2^-24. */
POLYNOMIAL(cosh_terms, 0x1.6d5164p-10f, THEN(0x1.5554e4p-5f) THEN(0x1p-1f))
/* Relative error: 51% of 2^-24. */
POLYNOMIAL(log_terms, 0x1.660ec8p-4f,
           THEN(-0x1.251406p-3f) THEN(0x1.317e24p-3f) THEN(-0x1.535a3cp-3f) THEN(0x1.98d336p-3f)
               THEN(-0x1.0004bp-2f) THEN(0x1.5556f2p-2f) THEN(-0x1.fffffap-2f))
/* Relative error: 2% of 2^-24. */
POLYNOMIAL(power_terms, 0x1.b93d78p-2f, THEN(0x1.274ca4p-1f) THEN(0x1.ec70d2p-1f))
/* Relative error: 1866% of 2^-24. */
POLYNOMIAL(quick_log2_terms, 0x1.5f6f62p-3f,
           THEN(-0x1.13c69cp-2f) THEN(0x1.2ecd1p-2f) THEN(-0x1.6fff66p-2f) THEN(0x1.ec295ap-2f)
               THEN(-0x1.71569p-1f) THEN(0x1.71548ep0f))
/* Relative error: 63206% of 2^-24. */
POLYNOMIAL(cbrt_terms, 0x1.06e702p-3f,
           THEN(-0x1.679faep-1f) THEN(0x1.8fb216p0f) THEN(-0x1.dca132p0f) THEN(0x1.dfe08ap0f))
/* Relative error: 11% of 2^-24. */
POLYNOMIAL(sin_terms, 0x1.5dbc5ap-19f,
           THEN(-0x1.9f7048p-13f) THEN(0x1.110ed8p-7f) THEN(-0x1.55554cp-3f))
/* Relative error: 7% of 2^-24. */
POLYNOMIAL(sin_octant_terms, -0x1.991e08p-13f, THEN(0x1.1106cap-7f) THEN(-0x1.555544p-3f))
/* Relative error: 71% of 2^-24. */
POLYNOMIAL(cos_octant_terms, -0x1.642612p-10f, THEN(0x1.553d96p-5f) THEN(-0x1.ffffaep-2f))
/* Relative error: 47% of 2^-24. */
POLYNOMIAL(sinpi_terms, 0x1.407998p-4f,
           THEN(-0x1.328004p-1f) THEN(0x1.466b26p1f) THEN(-0x1.4abbd8p2f) THEN(0x1.921fb6p1f))
/* Relative error: 1861% of 2^-24. */
POLYNOMIAL(relaxed_sin_terms, -0x1.84dc3ep-13f, THEN(0x1.107138p-7f) THEN(-0x1.555112p-3f))
/* Relative error: 9% of 2^-24. */
POLYNOMIAL(asin_terms, 0x1.5959aap-5f,
           THEN(0x1.8c415ap-6f) THEN(0x1.747b72p-5f) THEN(0x1.330206p-4f) THEN(0x1.5555c8p-3f))
/* Relative error: 29% of 2^-24. */
POLYNOMIAL(atan_terms, 0x1.7ec1c4p-9f,
           THEN(-0x1.0c23fep-6f) THEN(0x1.61f756p-5f) THEN(-0x1.3553f4p-4f) THEN(0x1.b4dfdcp-4f)
               THEN(-0x1.230abp-3f) THEN(0x1.9978eep-3f) THEN(-0x1.5554dcp-2f))
#define ERF_SQUARE_LIMIT 0x1.cp3f
/* Relative error: 421% of 2^-24. */
POLYNOMIAL(erf_numerator, 0x1.0be416p-12f,
           THEN(0x1.c5bc4ep-8f) THEN(0x1.fba9dap-5f) THEN(0x1.1b9b74p-2f) THEN(0x1.20dd72p0f))
POLYNOMIAL(erf_denominator, 0x1.043642p-16f,
           THEN(0x1.c9d50ep-10f) THEN(0x1.5d12ecp-6f) THEN(0x1.2ed7d6p-3f) THEN(0x1.28558ap-1f)
               THEN(0x1p0f))
#define ERFC_LIMIT 0x1.48p3f
/* Relative error: 15% of 2^-24. */
POLYNOMIAL(erfc_numerator, 0x1.0d592ep-5f,
           THEN(0x1.d636fep-3f) THEN(0x1.76fa7ep-1f) THEN(0x1.3d37aap0f) THEN(0x1p0f))
POLYNOMIAL(erfc_denominator, 0x1.dd66ep-5f,
           THEN(0x1.a0be6cp-2f) THEN(0x1.53aa7ep0f) THEN(0x1.33b05cp1f) THEN(0x1.2f0a94p1f)
               THEN(0x1p0f))
#else
#define LN2_HIGH 0x1.62e42fefa38p-1
#define LN2_LOW 0x1.ef35793c7673p-45
#define LOG10_2_HIGH 0x1.34413509f78p-2
#define LOG10_2_LOW 0x1.fef311f12b358p-46
#define LOG2E_HIGH 0x1.71547652b82fep0
#define LOG2E_LOW 0x1.777d0ffda0d23p-56
#define PI_HIGH 0x1.921fb54442d18p1
#define PI_LOW 0x1.1a62633145c06p-53
#define PI_LOWEST 0x1.c1cd129024e08p-106
/* Relative error: 5% of 2^-53. */
POLYNOMIAL(exp_terms, 0x1.ae113ac03dfa6p-26,
           THEN(0x1.28b0d9e2bc467p-22) THEN(0x1.71dec88258fa9p-19) THEN(0x1.a01995dea9134p-16)
               THEN(0x1.a01a0154578cbp-13) THEN(0x1.6c16c185f93d8p-10) THEN(0x1.111111111fdep-7)
                   THEN(0x1.555555554fe3ap-5) THEN(0x1.555555555551ap-3) THEN(0x1.000000000000cp-1)
                       THEN(0x1p0))
/* Relative error: 6% of 2^-53. */
POLYNOMIAL(exp2_terms, 0x1.e96c003b960d1p-32,
           THEN(0x1.e61da9b910f7p-28) THEN(0x1.b52527b1d38d8p-24) THEN(0x1.62bfc627a96fap-20)
               THEN(0x1.ffcbfc6419472p-17) THEN(0x1.4309130f7bdb7p-13) THEN(0x1.5d87fe789f11dp-10)
                   THEN(0x1.3b2ab6fb9fd79p-7) THEN(0x1.c6b08d704a12ap-5) THEN(0x1.ebfbdff82c5a6p-3)
                       THEN(0x1.62e42fefa39efp-1))
/* Relative error: 6% of 2^-53. */
POLYNOMIAL(exp10_terms, 0x1.f75f0a135891fp-13,
           THEN(0x1.2f743a51d540dp-10) THEN(0x1.4899e55bdc341p-8) THEN(0x1.41165e99bb09p-6)
               THEN(0x1.16e4dee9d4834p-4) THEN(0x1.a7ed70a1b60dap-3) THEN(0x1.1429ffd220026p-1)
                   THEN(0x1.2bd7609fd5038p0) THEN(0x1.0470591de2b47p1) THEN(0x1.53524c73cea77p1)
                       THEN(0x1.26bb1bbb55516p1))
/* Relative error: 18% of 2^-53. */
POLYNOMIAL(expm1_terms, 0x1.ae731ab74c849p-26,
           THEN(0x1.28a2cf3790528p-22) THEN(0x1.71de84006d0ap-19) THEN(0x1.a019a66920246p-16)
               THEN(0x1.a01a01768ee18p-13) THEN(0x1.6c16c17f3e4e8p-10) THEN(0x1.1111111118c57p-7)
                   THEN(0x1.55555555520e5p-5) THEN(0x1.555555555553ap-3) THEN(0x1.0000000000005p-1))
/* Relative error: 1% of 2^-53. */
POLYNOMIAL(sinh_terms, 0x1.af5f693d4168fp-26,
           THEN(0x1.71ddf7f266f12p-19) THEN(0x1.a01a01b00c2f5p-13) THEN(0x1.111111110f648p-7)
               THEN(0x1.5555555555559p-3))
/* Relative error: 4% of 2^-53. */
POLYNOMIAL(cosh_terms, 0x1.28b0ff3e2147ap-22,
           THEN(0x1.a01995b7d1757p-16) THEN(0x1.6c16c186060a8p-10) THEN(0x1.555555554fe1p-5)
               THEN(0x1.000000000000cp-1))
/* Relative error: 2% of 2^-53. */
POLYNOMIAL(log_terms, 0x1.2f023f01dfc04p-3,
           THEN(0x1.39a20d7dfe57cp-3) THEN(0x1.74663b910da71p-3) THEN(0x1.c71c521a6f8bbp-3)
               THEN(0x1.24924941dae8ap-2) THEN(0x1.999999997ff68p-2) THEN(0x1.5555555555592p-1))
#define CUBE_TERM_HIGH 0x1.ec709dc3a03fdp-1
#define CUBE_TERM_LOW 0x1.d27f05548af0bp-55
/* Relative error: 1% of 2^-53. */
POLYNOMIAL(power_terms, 0x1.85e448a26d7ccp-3,
           THEN(0x1.87b1465977f3ap-3) THEN(0x1.c69f866ee4a03p-3) THEN(0x1.0c9a63e64f46p-2)
               THEN(0x1.484b14216c418p-2) THEN(0x1.a61762a759c2cp-2) THEN(0x1.2776c50ef9d23p-1))
/* Relative error: 5178045029830% of 2^-53. */
POLYNOMIAL(cbrt_terms, -0x1.baa15b92cb1c2p-4,
           THEN(0x1.66c70b0c32d2dp-1) THEN(-0x1.e5ebaeeb1b7cep0) THEN(0x1.6566f0d330aa1p1)
               THEN(-0x1.3e327bb769166p1) THEN(0x1.ffc99570c1fffp0))
/* Relative error: 1% of 2^-53. */
POLYNOMIAL(sin_terms, 0x1.882cf234558bfp-49,
           THEN(-0x1.ae4355758c5edp-41) THEN(0x1.6123cc71afde1p-33) THEN(-0x1.ae6454d2aa93cp-26)
               THEN(0x1.71de3a529e153p-19) THEN(-0x1.a01a01a014d41p-13) THEN(0x1.11111111110c8p-7)
                   THEN(-0x1.5555555555555p-3))
/* Relative error: 4% of 2^-53. */
POLYNOMIAL(sin_octant_terms, 0x1.5d7e52a3c72b3p-33,
           THEN(-0x1.ae5e1fe4951fcp-26) THEN(0x1.71de351f67b1p-19) THEN(-0x1.a01a019badf62p-13)
               THEN(0x1.111111110f575p-7) THEN(-0x1.5555555555547p-3))
/* Relative error: 64% of 2^-53. */
POLYNOMIAL(cos_octant_terms, 0x1.1b7a28d787fa6p-29,
           THEN(-0x1.27df0a75a79abp-22) THEN(0x1.a019f7862155dp-16) THEN(-0x1.6c16c1635f10ep-10)
               THEN(0x1.555555554e616p-5) THEN(-0x1.fffffffffff89p-2))
/* Relative error: 36% of 2^-53. */
POLYNOMIAL(sinpi_terms, 0x1.8f9e5a085a082p-21,
           THEN(-0x1.6f0536efc7098p-16) THEN(0x1.e8f023f73b57bp-12) THEN(-0x1.e30741a6ba9a8p-8)
               THEN(0x1.5078346ab756fp-4) THEN(-0x1.32d2cce5e66ebp-1) THEN(0x1.466bc67759fccp1)
                   THEN(-0x1.4abbce625be39p2) THEN(0x1.921fb54442d18p1))
/* Relative error: 14% of 2^-53. */
POLYNOMIAL(asin_terms, 0x1.056d6c811bcb5p-5,
           THEN(-0x1.09d3283354289p-6) THEN(0x1.3ff4a9908979ep-6) THEN(0x1.abcf5cd7f42b6p-8)
               THEN(0x1.8ec2fca6002c5p-7) THEN(0x1.c6fdc1aaa59bcp-7) THEN(0x1.1c6be1a68770bp-6)
                   THEN(0x1.6e89f440197a8p-6) THEN(0x1.f1c72c38fb342p-6) THEN(0x1.6db6db427a4f8p-5)
                       THEN(0x1.333333336e80fp-4) THEN(0x1.555555555539p-3))
/* Relative error: 26% of 2^-53. */
POLYNOMIAL(atan_terms, -0x1.53e5c94348b72p-16,
           THEN(0x1.d3bb11406b765p-13) THEN(-0x1.312a3f0dfb77ep-10) THEN(0x1.f96cc734222ebp-9)
               THEN(-0x1.2cf76bf20e848p-7) THEN(0x1.162c3d97e979ep-6) THEN(-0x1.a726a91b49509p-6)
                   THEN(0x1.1715db019349p-5) THEN(-0x1.4f4521ca52068p-5) THEN(0x1.7ee3f62d7830bp-5)
                       THEN(-0x1.ad32ba4e0c7bbp-5) THEN(0x1.e1781735b887ep-5)
                           THEN(-0x1.11089d02de0dfp-4) THEN(0x1.3b12b2e8e2d48p-4)
                               THEN(-0x1.745d02310537cp-4) THEN(0x1.c71c709e19f6ap-4)
                                   THEN(-0x1.2492491fa2135p-3) THEN(0x1.999999998411p-3)
                                       THEN(-0x1.555555555544cp-2))
#define ERF_SQUARE_LIMIT 0x1.1p5
/* Relative error: 25% of 2^-53. */
POLYNOMIAL(erf_numerator, 0x1.33d070077adecp-56,
           THEN(0x1.a106e02b06b02p-46) THEN(0x1.da66e75bfe645p-39) THEN(0x1.75295624dace5p-33)
               THEN(0x1.cb40a090804ebp-28) THEN(0x1.655e3a709d6fp-23) THEN(0x1.02986864073d6p-18)
                   THEN(0x1.d5ec69c141e44p-15) THEN(0x1.bcc6787b9c69bp-11) THEN(0x1.bdff3504d526p-8)
                       THEN(0x1.0db9e3d4ee749p-4) THEN(0x1.bfb2a6431eb64p-3)
                           THEN(0x1.20dd750429b6dp0))
POLYNOMIAL(erf_denominator, 0x1.0c37595ca116ep-50,
           THEN(0x1.7f64fec23f803p-42) THEN(0x1.be40c7b3d68b6p-36) THEN(0x1.314608baeb265p-30)
               THEN(0x1.297424751e332p-25) THEN(0x1.b9861197b602dp-21) THEN(0x1.0060d55fd2e2cp-16)
                   THEN(0x1.d4582e8e03adep-13) THEN(0x1.4cc4a620e33a6p-9) THEN(0x1.65715bd2cb944p-6)
                       THEN(0x1.12875f60759c6p-3) THEN(0x1.0ddb6d7350749p-1) THEN(0x1p0))
#define ERFC_LIMIT 0x1.b8p4
/* Relative error: 70% of 2^-53. */
POLYNOMIAL(erfc_numerator, 0x1.06836958ba52dp-14,
           THEN(0x1.37fe1a4dbca4dp-10) THEN(0x1.6b1c262ff5decp-7) THEN(0x1.0bae00ea8f51bp-4)
               THEN(0x1.11676eb9a2d6ep-2) THEN(0x1.8fdd2a66da426p-1) THEN(0x1.a2bff4ed6b0c7p0)
                   THEN(0x1.30070bd46b142p1) THEN(0x1.18791f5888963p1) THEN(0x1.fffffffffffffp-1))
POLYNOMIAL(erfc_denominator, 0x1.d14af20df542ep-14,
           THEN(0x1.147f091c9d7c9p-9) THEN(0x1.42b4e38000d5p-6) THEN(0x1.dec529e9ff8a3p-4)
               THEN(0x1.ee986d5ba743ep-2) THEN(0x1.70ed3ca51cff9p0) THEN(0x1.9027cd8f169dp1)
                   THEN(0x1.3631ee96294fbp2) THEN(0x1.47bdb9a526dafp2) THEN(0x1.a8e7d9da9d6f8p1)
                       THEN(0x1p0))
#endif
