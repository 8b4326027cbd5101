/* All that the driver knows of an instruction set: how to spin, and the floating-point mode. */
#pragma once

#include <stdint.h>

/* Data that different threads write lies this far apart, since CPUs fetch lines in pairs. */
enum { CACHE_LINE_SPACING = 128 };

/* FLOAT_CONTROL_IEEE rounds to nearest, keeps denormals and traps on nothing.
 * FLOAT_CONTROL_FLAGS are the bits of `control` that record exceptions and steer nothing. */
#if defined(__x86_64__)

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

#elif defined(__aarch64__)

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

#else
#error "Weft runs on x86-64 and AArch64"
#endif
