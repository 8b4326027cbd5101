/* Weft's intrinsics: the functions that the back end gives a meaning to. Each carries its id as an
 * attribute, so nothing that a program names can be taken for one. */
#pragma once

#include "kernels/compiler/ir/ir.h"

/* X(id, symbol, traits) */
#define INTRINSICS(X)                                                                              \
    /* Those that the library calls: kernels/builtins/primitives.h says what each does. */         \
    X(RELAXED_MATH, "__weft_relaxed_math", TRAIT_PURE)                                             \
    X(MAY_YIELD, "__weft_may_yield", TRAIT_PURE)                                                   \
    X(HAS_FMA, "__weft_has_fma", TRAIT_PURE)                                                       \
    X(HAS_ROOT_ESTIMATE, "__weft_has_root_estimate", TRAIT_PURE)                                   \
    X(SUB_GROUP_SIZE, "__weft_sub_group_size", TRAIT_PURE)                                         \
    X(ROOT_ESTIMATE, "__weft_root_estimate", TRAIT_PURE | TRAIT_NATIVE)                            \
    X(DIMENSIONS, "__weft_dimensions", TRAIT_PURE)                                                 \
    X(GLOBAL_ID, "__weft_global_id", TRAIT_PURE)                                                   \
    X(GLOBAL_OFFSET, "__weft_global_offset", TRAIT_PURE)                                           \
    X(GLOBAL_SIZE, "__weft_global_size", TRAIT_PURE)                                               \
    X(GROUP_ID, "__weft_group_id", TRAIT_PURE)                                                     \
    X(GROUP_COUNT, "__weft_group_count", TRAIT_PURE)                                               \
    X(LOCAL_ID, "__weft_local_id", TRAIT_PURE)                                                     \
    X(LOCAL_SIZE, "__weft_local_size", TRAIT_PURE)                                                 \
    X(ENQUEUED_LOCAL_SIZE, "__weft_enqueued_local_size", TRAIT_PURE)                               \
    X(BARRIER, "__weft_barrier", TRAIT_CONVERGENT)                                                 \
    X(GROUP_SCRATCH, "__weft_group_scratch", TRAIT_PURE)                                           \
    X(IS_LOCAL, "__weft_is_local", TRAIT_PURE)                                                     \
    X(IS_PRIVATE, "__weft_is_private", TRAIT_PURE)                                                 \
    X(SERVE, "__weft_serve", 0)                                                                    \
    X(IMAGE, "__weft_image", TRAIT_PURE | TRAIT_OVERLOADED)                                        \
    X(SAMPLER_BITS, "__weft_sampler", TRAIT_PURE)                                                  \
    X(CHECK_TEXEL, "__weft_check_texel", 0)                                                        \
    X(SUB_GROUP_BALLOT, "__weft_sub_group_ballot", SUB_GROUP_OPERATION)                            \
    X(SUB_GROUP_SHUFFLE, "__weft_sub_group_shuffle", SUB_GROUP_OPERATION | TRAIT_OVERLOADED)       \
    X(SUB_GROUP_REDUCE, "__weft_sub_group_reduce", SUB_GROUP_OPERATION | TRAIT_OVERLOADED)         \
    X(SUB_GROUP_SCAN, "__weft_sub_group_scan", SUB_GROUP_OPERATION | TRAIT_OVERLOADED)             \
                                                                                                   \
    /* Those that Clang calls. */                                                                  \
    X(SAMPLER_FROM_BITS, "__translate_sampler_initializer", 0)                                     \
    X(PRINTF, "printf", 0)                                                                         \
                                                                                                   \
    /* Those that passes call. */                                                                  \
    /* the local variable or argument at an offset, until aliases are tagged */                    \
    X(LOCAL_OBJECT, "weft.local_object", TRAIT_PURE)                                               \
    X(VARIABLE, "weft.variable", TRAIT_PURE) /* the program-scope variable at an offset */         \
    /* reports a fault unless its first operand holds: see check/check.h */                        \
    X(CHECK, "weft.check", TRAIT_REPORTS)                                                          \
    X(LANES_MAY_MEET, "weft.lanes_may_meet", TRAIT_REPORTS) /* see check/check.h */                \
    X(MARK, "weft.mark", 0) /* carries a variable's address to the end, for a debugger */          \
    /* lets the group's other tiles run until a turn, unless that is 0 */                          \
    X(YIELD, "weft.yield", 0)                                                                      \
    /* Ends the preheader of a loop that repeats while first + round * step < end, of its three    \
     * operands. Code that can bail out there does so unless all lanes make the same rounds. */    \
    X(SAME_TRIPS, "weft.same_trips", TRAIT_REPORTS)                                                \
    /* Lanes that have parted meet here, and no access that its tags allow moves past it. */       \
    X(LOCKSTEP, "weft.lockstep", TRAIT_CONVERGENT)                                                 \
    /* a sum, plus the products of two words' bytes; then enum dot_signs */                        \
    X(DOT, "weft.dot", TRAIT_PURE | TRAIT_NATIVE)                                                  \
                                                                                                   \
    /* Functions that passes define. */                                                            \
    /* the item function and all that are made from it: see state/item.h */                        \
    X(ITEM, "weft.item", 0)                                                                        \
    X(CAS_LOOP, "weft.cas_loop", 0) /* repeats a compare-and-swap until it succeeds */             \
    X(MATH, "weft.math", 0) /* a costly function of its arguments alone, until it is inlined */

#define INTRINSIC_ID(id, symbol, traits) INTRINSIC_##id,
enum intrinsic {
    INTRINSIC_NONE,
    INTRINSICS(INTRINSIC_ID) INTRINSIC_COUNT,
    FIRST_PASS_INTRINSIC = INTRINSIC_LOCAL_OBJECT,
};

enum dot_signs { DOT_FIRST_SIGNED = 1, DOT_SECOND_SIGNED = 2 };

enum intrinsic_trait {
    TRAIT_OVERLOADED = 1 << 0, /* its symbols are mangled */
    TRAIT_PURE = 1 << 1,       /* it touches no memory */
    TRAIT_REPORTS = 1 << 2,    /* it touches only memory that the kernel cannot */
    TRAIT_CONVERGENT = 1 << 3, /* it depends on which work-items call it together */
    TRAIT_SUB_GROUP = 1 << 4,  /* a sub-group's work-items make it together */
    TRAIT_NATIVE = 1 << 5,     /* arithmetic that some CPUs have an instruction for */
    SUB_GROUP_OPERATION = TRAIT_CONVERGENT | TRAIT_SUB_GROUP,
};

/* The intrinsic that a program or the library means by a symbol that neither defines. */
enum intrinsic intrinsic_named(const char *symbol);
/* Gives ids to a module's declarations; with `has_been_lowered`, to the functions of passes too. */
void intrinsics_identify(LLVMModuleRef module, bool has_been_lowered);
/* Gives a function an intrinsic's id and name. */
void intrinsic_assign(LLVMValueRef function, enum intrinsic intrinsic);

/* Of a function, or of a call's callee. */
enum intrinsic intrinsic_of(LLVMValueRef value);
bool intrinsic_has(LLVMValueRef value, enum intrinsic_trait trait);
/* The module's first function with that id, or NULL. */
LLVMValueRef intrinsic_find(LLVMModuleRef module, enum intrinsic intrinsic);
bool intrinsic_is_used(LLVMModuleRef module, enum intrinsic intrinsic);
/* Declares the intrinsic at its first call, as taking any arguments if `fixed` is below `count`. */
LLVMValueRef intrinsic_call(struct ir *ir, enum intrinsic intrinsic, LLVMTypeRef result,
                            unsigned fixed, LLVMValueRef *arguments, unsigned count);
LLVMValueRef intrinsic_local_object(struct ir *ir, LLVMValueRef offset);

static inline bool intrinsic_is(LLVMValueRef value, enum intrinsic intrinsic)
{
    return intrinsic_of(value) == intrinsic;
}
