/* LLVM's ScalarEvolution and known bits: the one source for trip counts, for how values change from
 * round to round, for their ranges and for the distances between addresses. It sees through the
 * spelling of an index. A loop is named by its header. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* It stays right while instructions are added and removed, but not blocks or edges. */
struct evolution *evolution_create(LLVMValueRef function);
void evolution_destroy(struct evolution *evolution);

/* A loop's rounds, where they are small constants; otherwise 0. */
struct trips {
    unsigned exact, most;
};

/* Receives each loop, outer ones first. The first of its blocks is its header. */
typedef void loop_visitor(void *state, LLVMBasicBlockRef const *blocks, unsigned count,
                          struct trips trips);
void evolution_visit_loops(struct evolution *evolution, loop_visitor *visit, void *state);

/* Of an integer of at most 64 bits, taken as signed. */
struct range {
    int64_t least, most;
};

struct range evolution_range(struct evolution *evolution, LLVMValueRef integer);

/* An address. Two that differ only in `constant` are that far apart: exactly, or modulo 2^32 if
 * that was asked for, which holds also where an index is extended or may wrap around. */
struct place {
    const void *object, *variable;
    int64_t constant;
};

struct place evolution_place(struct evolution *evolution, LLVMValueRef pointer, bool is_modular);

/* What an integer or a pointer grows by in each round, modulo 2^32. */
struct step {
    enum step_kind { STEP_CONSTANT, STEP_INVARIANT, STEP_IRREGULAR } kind;
    int64_t constant;
};

struct step evolution_step(struct evolution *evolution, LLVMBasicBlockRef header,
                           LLVMValueRef value);

/* These compute a value at the end of the loop's preheader, or return NULL if they cannot. A step
 * has 32 bits if it is modular, and otherwise the value's type. */
LLVMValueRef evolution_make_step(struct evolution *evolution, LLVMBasicBlockRef header,
                                 LLVMValueRef value, bool is_modular);
LLVMValueRef evolution_make_first(struct evolution *evolution, LLVMBasicBlockRef header,
                                  LLVMValueRef value);
/* How often the loop goes back to its header. */
LLVMValueRef evolution_make_repeats(struct evolution *evolution, LLVMBasicBlockRef header);

/* Takes effect when LLVM's unroller next runs, and overrides the source's own request. */
void evolution_ask_to_unroll(struct evolution *evolution, LLVMBasicBlockRef header,
                             unsigned rounds);

/* How many of the lowest bits of an integer are known to be 0. */
unsigned evolution_low_zeros(struct evolution *evolution, LLVMValueRef integer);

LLVM_C_EXTERN_C_END
