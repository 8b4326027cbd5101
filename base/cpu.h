/* All that the driver knows of an instruction set: how to spin, the floating-point mode, the width
 * of vectors, stores that pass by the cache, and what tells apart CPUs that need different code. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Data that different threads write lies this far apart, since CPUs fetch lines in pairs. */
enum { CACHE_LINE_SPACING = 128 };

/* cpu_stream_line copies this many bytes to an address aligned to them, without reading the target
 * into the cache. Other threads are sure to see them only after cpu_stream_finish. */
enum { STREAM_LINE = 64 };

/* The CPU that this process sees. One under Valgrind or QEMU sees the emulator's. */
const struct cpu_identity *cpu_identity(void);

/* FLOAT_CONTROL_IEEE rounds to nearest, keeps denormals and traps on nothing.
 * FLOAT_CONTROL_FLAGS are the bits of `control` that record exceptions and steer nothing. */
#if defined(__x86_64__)

#include <cpuid.h>
#include <emmintrin.h>

#undef __cpuid /* mingw has a function of this name */

enum {
    FLOAT_CONTROL_IEEE = 0x1f80,
    FLOAT_CONTROL_FLUSH_TO_ZERO = 0x8040,
    FLOAT_CONTROL_FLAGS = 0x3f
};

struct float_state {
    uint32_t control; /* MXCSR */
};

static inline void cpu_relax(void)
{
    __builtin_ia32_pause();
}

static inline struct float_state float_state_get(void)
{
    struct float_state state;
    __asm__ volatile("stmxcsr %0" : "=m"(state.control) : : "memory");
    return state;
}

static inline void float_state_set(struct float_state state)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(state.control) : "memory");
}

/* The registers of CPUID that tell CPUs apart, by leaf. */
enum { LEAF_1_EAX, LEAF_1_ECX, LEAF_7_EBX, LEAF_7_ECX, LEAF_7_EDX, LEAF_7_1_EAX, EXTENDED_ECX };

struct cpu_identity {
    uint32_t words[EXTENDED_ECX + 1];
};

static inline struct cpu_identity cpu_read_identity(void)
{
    enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };
    struct cpu_identity cpu = {0};
    uint32_t *words = cpu.words, unused, saved = 0;
    __cpuid_count(1, 0, words[LEAF_1_EAX], unused, words[LEAF_1_ECX], unused);
    __cpuid_count(0x80000001, 0, unused, unused, words[EXTENDED_ECX], unused);
    uint32_t last_subleaf = 0;
    __get_cpuid_count(7, 0, &last_subleaf, &words[LEAF_7_EBX], &words[LEAF_7_ECX],
                      &words[LEAF_7_EDX]);
    if (last_subleaf)
        __cpuid_count(7, 1, words[LEAF_7_1_EAX], unused, unused, unused);
    /* Registers that the system does not save are of no use, nor are the features that need them.
     */
    if (words[LEAF_1_ECX] & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
    if (~saved & SAVES_AVX)
        words[LEAF_1_ECX] &= ~(uint32_t)bit_AVX;
    if (~saved & SAVES_AVX512)
        words[LEAF_7_EBX] &= ~(uint32_t)bit_AVX512F;
    return cpu;
}

/* X(word, mask, LLVM's name). Those that no compiled kernel can use are left out. */
#define CPU_FEATURES(X)                                                                            \
    X(LEAF_1_ECX, bit_SSE3, "sse3"), X(LEAF_1_ECX, bit_SSSE3, "ssse3"),                            \
        X(LEAF_1_ECX, bit_SSE4_1, "sse4.1"), X(LEAF_1_ECX, bit_SSE4_2, "sse4.2"),                  \
        X(LEAF_1_ECX, bit_POPCNT, "popcnt"), X(LEAF_1_ECX, bit_MOVBE, "movbe"),                    \
        X(LEAF_1_ECX, bit_AVX, "avx"), X(LEAF_1_ECX, bit_F16C, "f16c"),                            \
        X(LEAF_1_ECX, bit_FMA, "fma"), X(EXTENDED_ECX, bit_SSE4a, "sse4a"),                        \
        X(EXTENDED_ECX, bit_ABM, "lzcnt"), X(LEAF_7_EBX, bit_BMI, "bmi"),                          \
        X(LEAF_7_EBX, bit_BMI2, "bmi2"), X(LEAF_7_EBX, bit_CLFLUSHOPT, "clflushopt"),              \
        X(LEAF_7_EBX, bit_AVX2, "avx2"), X(LEAF_7_EBX, bit_AVX512F, "avx512f"),                    \
        X(LEAF_7_EBX, bit_AVX512BW, "avx512bw"), X(LEAF_7_EBX, bit_AVX512CD, "avx512cd"),          \
        X(LEAF_7_EBX, bit_AVX512DQ, "avx512dq"), X(LEAF_7_EBX, bit_AVX512VL, "avx512vl"),          \
        X(LEAF_7_ECX, bit_GFNI, "gfni"), X(LEAF_7_ECX, bit_AVX512VBMI, "avx512vbmi"),              \
        X(LEAF_7_ECX, bit_AVX512VBMI2, "avx512vbmi2"),                                             \
        X(LEAF_7_ECX, bit_AVX512VNNI, "avx512vnni"),                                               \
        X(LEAF_7_ECX, bit_AVX512BITALG, "avx512bitalg"),                                           \
        X(LEAF_7_ECX, bit_AVX512VPOPCNTDQ, "avx512vpopcntdq"),                                     \
        X(LEAF_7_EDX, bit_AVX512FP16, "avx512fp16"), X(LEAF_7_1_EAX, bit_AVXVNNI, "avxvnni")
#define CPU_BASELINE "x86-64"
#define CPU_ARCHITECTURE "x86_64"

static inline unsigned cpu_scalable_bytes(const struct cpu_identity *cpu)
{
    (void)cpu;
    return 0;
}

static inline unsigned cpu_vector_bytes(bool is_integer)
{
    const uint32_t *words = cpu_identity()->words;
    if (words[LEAF_7_EBX] & bit_AVX512F && words[LEAF_7_EBX] & bit_AVX512BW)
        return 64;
    return words[LEAF_1_ECX] & bit_AVX && (!is_integer || words[LEAF_7_EBX] & bit_AVX2) ? 32 : 16;
}

static inline void cpu_stream_line(void *target, const void *source)
{
#pragma GCC unroll 4
    for (int i = 0; i < STREAM_LINE / 16; i++)
        _mm_stream_si128((__m128i *)target + i, _mm_loadu_si128((const __m128i_u *)source + i));
}

static inline void cpu_stream_finish(void)
{
    _mm_sfence();
}

#elif defined(__aarch64__)

#include "base/os/system.h"

enum { FLOAT_CONTROL_IEEE = 0, FLOAT_CONTROL_FLUSH_TO_ZERO = 1 << 24, FLOAT_CONTROL_FLAGS = 0 };

struct float_state {
    uint64_t control; /* FPCR */
    uint64_t flags;   /* FPSR */
};

static inline void cpu_relax(void)
{
    __asm__ volatile("isb");
}

static inline struct float_state float_state_get(void)
{
    struct float_state state;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr"
                     : "=r"(state.control), "=r"(state.flags)
                     :
                     : "memory");
    return state;
}

static inline void float_state_set(struct float_state state)
{
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1"
                     :
                     : "r"(state.control), "r"(state.flags)
                     : "memory");
}

struct cpu_identity {
    uint64_t words[3];
};

static inline struct cpu_identity cpu_read_identity(void)
{
    struct cpu_identity cpu;
    system_cpu_capabilities(cpu.words);
    return cpu;
}

#define CPU_FEATURES(X)                                                                            \
    X(0, 1 << 8, "lse"), X(0, 1 << 10, "fullfp16"), X(0, 1 << 20, "dotprod"),                      \
        X(0, 1 << 22, "sve"), X(1, 1 << 1, "sve2"), X(1, 1 << 13, "i8mm")
#define CPU_ARCHITECTURE "aarch64"
#define CPU_BASELINE "generic"

/* The length of SVE's registers, or 0. */
static inline unsigned cpu_scalable_bytes(const struct cpu_identity *cpu)
{
    return (unsigned)cpu->words[2];
}

static inline unsigned cpu_vector_bytes(bool is_integer)
{
    (void)is_integer;
    unsigned bytes = cpu_scalable_bytes(cpu_identity());
    return bytes >= 64 ? 64 : bytes == 32 ? 32 : 16;
}

/* AArch64 cores notice a run of whole lines by themselves. */
static inline void cpu_stream_line(void *target, const void *source)
{
    __builtin_memcpy(target, source, STREAM_LINE);
}

static inline void cpu_stream_finish(void)
{
}

#else
#error "Weft runs on x86-64 and AArch64"
#endif
