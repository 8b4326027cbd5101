/* What kernels call on Windows, and the Universal C Runtime lacks. */

/* NOLINTBEGIN(bugprone-reserved-identifier) */

/* Code that uses floating point names this. */
int _fltused;

/* A stack grows by one guard page at a time, so a prologue calls this before it takes %rax bytes.
 * Only %r10 and %r11 may change. */
__attribute__((naked)) void __chkstk(void)
{
    __asm__("    lea 8(%rsp), %r10\n"
            "    mov %r10, %r11\n"
            "    sub %rax, %r11\n"
            "1:  sub $4096, %r10\n"
            "    cmp %r11, %r10\n"
            "    cmovb %r11, %r10\n"
            "    testb $0, (%r10)\n"
            "    cmp %r11, %r10\n"
            "    ja 1b\n"
            "    ret");
}

/* Kernels always round to nearest, and their long has 64 bits. The builtins find lgamma's sign
 * themselves. */
#define MATH(type, f)                                                                              \
    type rint##f(type), lgamma##f(type);                                                           \
    long long llrint##f(type), llround##f(type);                                                   \
    type roundeven##f(type x)                                                                      \
    {                                                                                              \
        return rint##f(x);                                                                         \
    }                                                                                              \
    long long lrint##f(type x)                                                                     \
    {                                                                                              \
        return llrint##f(x);                                                                       \
    }                                                                                              \
    long long lround##f(type x)                                                                    \
    {                                                                                              \
        return llround##f(x);                                                                      \
    }                                                                                              \
    type lgamma##f##_r(type x, int *sign)                                                          \
    {                                                                                              \
        (void)sign;                                                                                \
        return lgamma##f(x);                                                                       \
    }

MATH(float, f)
MATH(double, )

/* NOLINTEND(bugprone-reserved-identifier) */
