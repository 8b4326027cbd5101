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
