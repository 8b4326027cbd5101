/* All that the driver knows of an instruction set: how to spin, the floating-point mode, the width
 * of vectors, stores that pass by the cache, and what tells apart CPUs that need different code. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Data that different threads write lies this far apart, since CPUs fetch lines in pairs. */
enum { CACHE_LINE_SPACING = 128 };

/* cpu_stream_line copies this many bytes to an address aligned to them, without reading the target
 * into the cache. Other threads are sure to see them only after cpu_stream_finish. */
enum { STREAM_LINE = 64 };

/* FLOAT_CONTROL_IEEE rounds to nearest, keeps denormals and traps on nothing.
 * FLOAT_CONTROL_FLAGS are the bits of `control` that record exceptions and steer nothing. */
#if defined(__x86_64__)

#include <emmintrin.h>
#include <sys/platform/x86.h>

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

struct cpu_identity {
    struct cpuid_feature leaves[CPUID_INDEX_7_ECX_1 + 1];
};

/* From glibc's copy, because CPUID is slow under a hypervisor. */
static inline struct cpu_identity cpu_identity(void)
{
    struct cpu_identity identity;
    for (unsigned i = 0; i <= CPUID_INDEX_7_ECX_1; i++)
        identity.leaves[i] = *__x86_get_cpuid_feature_leaf(i);
    identity.leaves[CPUID_INDEX_1].cpuid_array[cpuid_register_index_ebx] = 0; /* the core's id */
    return identity;
}

/* Whether two processes see the same CPU. One under Valgrind or QEMU sees the emulator's. */
static inline bool cpu_is_same(const struct cpu_identity *one, const struct cpu_identity *other)
{
    for (unsigned i = 0; i <= CPUID_INDEX_7_ECX_1; i++)
        if (memcmp(one->leaves[i].cpuid_array, other->leaves[i].cpuid_array,
                   sizeof one->leaves[i].cpuid_array) != 0)
            return false;
    return true;
}

/* Each is glibc's name and LLVM's. Those that no compiled kernel can use are left out. */
#define CPU_FEATURES(X)                                                                            \
    X(SSE3, "sse3"), X(SSSE3, "ssse3"), X(SSE4_1, "sse4.1"), X(SSE4_2, "sse4.2"),                  \
        X(SSE4A, "sse4a"), X(POPCNT, "popcnt"), X(LZCNT, "lzcnt"), X(BMI1, "bmi"),                 \
        X(BMI2, "bmi2"), X(MOVBE, "movbe"), X(CLFLUSHOPT, "clflushopt"), X(AVX, "avx"),            \
        X(AVX2, "avx2"), X(F16C, "f16c"), X(FMA, "fma"), X(GFNI, "gfni"), X(AVX_VNNI, "avxvnni"),  \
        X(AVX512F, "avx512f"), X(AVX512BW, "avx512bw"), X(AVX512CD, "avx512cd"),                   \
        X(AVX512DQ, "avx512dq"), X(AVX512VL, "avx512vl"), X(AVX512_VBMI, "avx512vbmi"),            \
        X(AVX512_VBMI2, "avx512vbmi2"), X(AVX512_VNNI, "avx512vnni"),                              \
        X(AVX512_BITALG, "avx512bitalg"), X(AVX512_VPOPCNTDQ, "avx512vpopcntdq"),                  \
        X(AVX512_FP16, "avx512fp16")
#define CPU_HAS(identity, feature) cpu_has(identity, x86_cpu_##feature)
#define CPU_BASELINE "x86-64"

/* glibc numbers a feature by its leaf, its register and its bit. */
static inline bool cpu_has(const struct cpu_identity *identity, unsigned feature)
{
    return identity->leaves[feature / 128].active_array[feature / 32 % 4] >> feature % 32 & 1;
}

static inline unsigned cpu_vector_bytes(bool is_integer)
{
    if (CPU_FEATURE_ACTIVE(AVX512BW))
        return 64;
    return (is_integer ? CPU_FEATURE_ACTIVE(AVX2) : CPU_FEATURE_ACTIVE(AVX)) ? 32 : 16;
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

#include <sys/auxv.h>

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
    unsigned long capabilities[2];
};

static inline struct cpu_identity cpu_identity(void)
{
    return (struct cpu_identity){{getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}};
}

static inline bool cpu_is_same(const struct cpu_identity *one, const struct cpu_identity *other)
{
    return !memcmp(one, other, sizeof *one);
}

#define CPU_FEATURES(X)                                                                            \
    X(ATOMICS, "lse"), X(ASIMDHP, "fullfp16"), X(ASIMDDP, "dotprod"), X(SVE, "sve")
#define CPU_HAS(identity, feature) ((identity)->capabilities[0] & HWCAP_##feature)
#define CPU_BASELINE "generic"

static inline unsigned cpu_vector_bytes(bool is_integer)
{
    (void)is_integer;
    return 16;
}

/* These cores notice a run of whole lines by themselves. */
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
