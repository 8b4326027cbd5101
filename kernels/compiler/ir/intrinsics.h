/* Weft's intrinsics: the functions that the back end gives a meaning to. Each carries its id as an
 * attribute, so nothing that a program names can be taken for one. */
#pragma once

#include "kernels/compiler/ir/ir.h"

enum intrinsic {
    INTRINSIC_NONE,

    /* Those that the library calls: kernels/builtins/primitives.h says what each does. */
    INTRINSIC_RELAXED_MATH,
    INTRINSIC_MAY_YIELD,
    INTRINSIC_HAS_FMA,
    INTRINSIC_HAS_ROOT_ESTIMATE,
    INTRINSIC_SUB_GROUP_SIZE,
    INTRINSIC_ROOT_ESTIMATE,
    INTRINSIC_DIMENSIONS,
    INTRINSIC_GLOBAL_ID,
    INTRINSIC_GLOBAL_OFFSET,
    INTRINSIC_GLOBAL_SIZE,
    INTRINSIC_GROUP_ID,
    INTRINSIC_GROUP_COUNT,
    INTRINSIC_LOCAL_ID,
    INTRINSIC_LOCAL_SIZE,
    INTRINSIC_ENQUEUED_LOCAL_SIZE,
    INTRINSIC_BARRIER,
    INTRINSIC_GROUP_SCRATCH,
    INTRINSIC_IS_LOCAL,
    INTRINSIC_IS_PRIVATE,
    INTRINSIC_SERVE,
    INTRINSIC_IMAGE,
    INTRINSIC_SAMPLER_BITS,
    INTRINSIC_CHECK_TEXEL,
    INTRINSIC_SUB_GROUP_BALLOT,
    INTRINSIC_SUB_GROUP_SHUFFLE,
    INTRINSIC_SUB_GROUP_REDUCE,
    INTRINSIC_SUB_GROUP_SCAN,

    /* Those that Clang calls. */
    INTRINSIC_SAMPLER_FROM_BITS,
    INTRINSIC_PRINTF,

    /* Those that passes call. */
    INTRINSIC_LOCAL_OBJECT, /* the local variable or argument at an offset, until aliases are tagged
                             */
    INTRINSIC_VARIABLE,     /* the program-scope variable at an offset */
    INTRINSIC_CHECK,        /* reports a fault unless its first operand holds: see check/check.h */
    INTRINSIC_LANES_MAY_MEET, /* see check/check.h */
    INTRINSIC_MARK,           /* carries a variable's address to the end, for a debugger */
    INTRINSIC_YIELD,          /* lets the group's other tiles run until a turn, unless that is 0 */
    /* Ends the preheader of a loop that repeats while first + round * step < end, of its three
     * operands. Code that can bail out there does so unless all lanes make the same rounds. */
    INTRINSIC_SAME_TRIPS,
    /* Lanes that have parted meet here, and no access that its tags allow moves past it. */
    INTRINSIC_LOCKSTEP,
    INTRINSIC_DOT, /* a sum, plus the products of two words' bytes; then enum dot_signs */

    /* Functions that passes define. */
    INTRINSIC_ITEM,     /* the item function and all that are made from it: see state/item.h */
    INTRINSIC_CAS_LOOP, /* repeats a compare-and-swap until it succeeds */
    INTRINSIC_MATH,     /* a costly function of its arguments alone, until it is inlined */

    INTRINSIC_COUNT,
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
