/* The functions that pick bits or components: select, bitselect, any, all and the shuffles. */
#include "kernels/builtins/overloads.h"

#define V(n) JOIN(T, n)
#define S(n) JOIN(SIGNED(T), n)
#define U(n) JOIN(UNSIGNED(T), n)

/* The operator tests a scalar against zero and a component by its top bit, as select must. */
#define SELECT(n, ...)                                                                             \
    BUILTIN V(n) select(V(n) a, V(n) b, S(n) choice)                                               \
    {                                                                                              \
        return choice ? b : a;                                                                     \
    }                                                                                              \
    BUILTIN V(n) select(V(n) a, V(n) b, U(n) choice)                                               \
    {                                                                                              \
        return AS(S(n), choice) ? b : a;                                                           \
    }                                                                                              \
    BUILTIN V(n) bitselect(V(n) a, V(n) b, V(n) choice)                                            \
    {                                                                                              \
        U(n) bits = AS(U(n), a) ^ ((AS(U(n), a) ^ AS(U(n), b)) & AS(U(n), choice));                \
        return AS(V(n), bits);                                                                     \
    }
FOR_WIDTHS(SELECT)

#if IS_SIGNED(T)

#define FOLD_IN(i, operator) bits operator x[i]
#define VOTE(n, name, operator)                                                                    \
    BUILTIN int name(V(n) x)                                                                       \
    {                                                                                              \
        T bits = x[0];                                                                             \
        COMPONENTS(n, FOLD_IN, operator);                                                          \
        return bits < 0;                                                                           \
    }
#define VOTES(name, operator)                                                                      \
    BUILTIN int name(T x) RETURN(x < 0) FOR_VECTOR_WIDTHS(VOTE, name, operator)
VOTES(any, |=)
VOTES(all, &=)

#endif

#define PICK(i, from, m) from[mask[i] & (m - 1)]
#define SHUFFLE(m, n)                                                                              \
    BUILTIN V(n) shuffle(V(m) a, U(n) mask)                                                        \
    {                                                                                              \
        return (V(n))(COMPONENTS(n, PICK, a, m));                                                  \
    }                                                                                              \
    BUILTIN V(n) shuffle2(V(m) a, V(m) b, U(n) mask)                                               \
    {                                                                                              \
        return (mask & (U())m) != (U())0 ? shuffle(b, mask) : shuffle(a, mask);                    \
    }
#define SHUFFLES_FROM(m) SHUFFLE(m, 2) SHUFFLE(m, 4) SHUFFLE(m, 8) SHUFFLE(m, 16)
SHUFFLES_FROM(2)
SHUFFLES_FROM(4)
SHUFFLES_FROM(8)
SHUFFLES_FROM(16)
