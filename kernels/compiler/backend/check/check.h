/* The checking mode. Its pass runs before anything is optimized, while each access is still the one
 * that the source has. A check is a call with a condition and no branch, so it leaves the shapes
 * and the control flow that the vectorizer sees as they were. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"
#include "weft/check.h"

struct checker {
    struct kernel *kernel;
    struct ir *ir;
    struct map origins; /* pointer -> struct origin */
};

/* Where a pointer lies, as values of the item function. Sizes and offsets are i64 bytes. */
struct origin {
    LLVMValueRef object, offset, readable, writable;
};

/* What a pointer may be derived from. */
struct roots {
    LLVMValueRef only; /* if it is always the same known object */
    bool is_local;
    bool is_trusted; /* the library's own memory, or an image */
};

/* One pointer's part in a load, a store, an atomic operation or a copy. */
struct checked_access {
    LLVMValueRef instruction;
    unsigned operand;
    enum weft_access kind;
    LLVMValueRef bytes;
    struct roots roots;
    unsigned conflicts; /* the set of the kinds of access that it may race with */
};

static inline LLVMValueRef checked_pointer(const struct checked_access *access)
{
    return LLVMGetOperand(access->instruction, access->operand);
}

/* origins.c */

struct roots roots_of(struct checker *checker, LLVMValueRef pointer);
/* Leaves the builder anywhere. */
struct origin origin_of(struct checker *checker, LLVMValueRef pointer);

/* objects.c */

bool is_known_object(const struct checker *checker, LLVMValueRef root);
bool is_trusted_object(const struct checker *checker, LLVMValueRef root);
struct origin origin_of_root(struct checker *checker, LLVMValueRef root);
LLVMValueRef offset_in_local_memory(struct checker *checker, LLVMValueRef pointer);

/* groups.c */

/* Sets the conflicts of a list of struct checked_access. */
void find_conflicts(struct checker *checker, const struct list *accesses);
void check_races(struct checker *checker, const struct checked_access *access,
                 struct origin origin);
void check_barriers(struct checker *checker);

/* calls.c */

/* The values of a struct weft_finding. `cell` may be NULL. */
struct finding {
    const struct checked_access *access;
    unsigned fault;
    struct origin origin;
    LLVMValueRef index;
    int64_t scale;
    LLVMValueRef cell;
};

/* A field of struct weft_check, loaded at the start of the item function. */
LLVMValueRef check_field(struct kernel *kernel, LLVMTypeRef type, size_t offset);
LLVMValueRef make_object(struct ir *ir, const char *name, enum weft_object_kind kind,
                         unsigned argument);
LLVMValueRef make_place(struct ir *ir, LLVMValueRef instruction, unsigned fault,
                        enum weft_access access, int64_t scale);
/* Calls a primitive of the library that takes a dimension. */
LLVMValueRef call_query(struct ir *ir, enum intrinsic query, LLVMTypeRef type, unsigned dimension);
void report_unless(struct checker *checker, LLVMValueRef holds, struct finding finding);
/* Makes an instruction run only if a condition holds, and give 0 otherwise. The builder then stands
 * before it. */
void run_only_if(struct ir *ir, LLVMValueRef condition, LLVMValueRef instruction);
