/* The checking mode. Its pass runs before anything is optimized, while each access is still the one
 * that the source has. A check is a call with a condition and no branch, so it leaves the shapes
 * and the control flow that the vectorizer sees as they were. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"
#include "weft/check.h"

struct checker {
    struct kernel *kernel;
    struct ir *ir;
    struct map origins;    /* pointer -> struct origin */
    unsigned global_kinds; /* the set of the kinds of access that have global cells */
    bool has_barriers;
};

/* Where a pointer lies, as values of the item function. Sizes and offsets are i64 bytes. */
struct origin {
    LLVMValueRef object, offset, readable, writable;
    LLVMValueRef extent; /* points to a struct weft_extent */
};

/* What a pointer may be derived from. */
struct roots {
    struct list all;
    LLVMValueRef only; /* if it is always the same known object */
    bool is_local, is_global;
    bool is_derived; /* it is more than a choice among them */
    bool is_trusted; /* the library's own memory, an image, or a mark of an unset variable */
};

/* One pointer's part in a load, a store, an atomic operation or a copy. */
struct checked_access {
    LLVMValueRef instruction;
    unsigned operand;
    enum weft_access kind;
    LLVMValueRef bytes;
    struct roots roots;
    int64_t own_bytes;  /* see own_element_bytes() */
    bool is_update;     /* a store that answers for the load before it too, as in `*p += 1` */
    unsigned conflicts; /* the set of the kinds of access that it may race with */
};

static inline LLVMValueRef checked_pointer(const struct checked_access *access)
{
    return LLVMGetOperand(access->instruction, access->operand);
}

static inline bool is_aggregate(LLVMTypeRef type)
{
    return ir_is_kind(type, LLVMStructTypeKind) || ir_is_kind(type, LLVMArrayTypeKind);
}

/* A bit in one of weft_shadows' sets. */
static inline uint64_t argument_bit(int argument)
{
    return UINT64_C(1) << argument % 64;
}

/* origins.c */

struct roots roots_of(struct checker *checker, LLVMValueRef pointer);
/* Leaves the builder anywhere. */
struct origin origin_of(struct checker *checker, LLVMValueRef pointer);

/* objects.c */

/* The index of the buffer or local argument that `root` is, or -1. */
int argument_of(const struct kernel *kernel, LLVMValueRef root);
/* The local or program-scope variable that `root` is, or NULL. */
const struct placed_variable *variable_of(const struct kernel *kernel, LLVMValueRef root);
bool is_known_object(const struct checker *checker, LLVMValueRef root);
bool is_trusted_object(const struct checker *checker, LLVMValueRef root);
struct origin origin_of_root(struct checker *checker, LLVMValueRef root);
LLVMValueRef offset_in_local_memory(struct checker *checker, LLVMValueRef pointer);

/* groups.c */

/* Whether such accesses may take a lock or pass a flag, and so put others in order. */
bool may_synchronize(struct list accesses, bool has_fences);
/* Sets the conflicts of a list of struct checked_access. */
void find_conflicts(struct checker *checker, const struct list *accesses);
void check_races(struct checker *checker, const struct checked_access *access,
                 struct origin origin);
void check_barriers(struct checker *checker);
/* A part of local memory whose offset is a field of struct weft_check. */
LLVMValueRef shadow_part(struct kernel *kernel, size_t field);
/* `field` is one of struct weft_clock. */
LLVMValueRef read_clock(struct kernel *kernel, size_t field);
LLVMValueRef linear_local_id(struct ir *ir);
/* Whether what a store would write is not what `load`, which this makes, finds there. */
LLVMValueRef differs_from_memory(struct ir *ir, LLVMValueRef store, LLVMValueRef *load);
/* Lowers a granule, which may be 0 at first, to divide an access's size and alignment. */
void fit_granule(uint64_t *granule, const struct checked_access *access, uint64_t most);

/* global_races.c */

/* Sets the conflicts of those in a list of struct checked_access that are to global memory. */
void find_global_conflicts(struct checker *checker, const struct list *accesses);
void check_global_races(struct checker *checker, const struct checked_access *access,
                        struct origin origin);

/* misuse.c */

/* Checks the alignment, and that the memory is neither mapped nor freed. */
void check_misuse(struct checker *checker, const struct checked_access *access,
                  struct origin origin);
void check_texels(struct checker *checker);

/* unset_variables.c */

/* The name of the variable that a global marks as unset, or NULL if it is no such mark. */
const char *unset_variable_name(LLVMValueRef value);
void drop_unset_marks(struct kernel *kernel);

/* unset_uses.c */

/* Looks at the program's own code, before any check is added. Returns NULL if there is no need. */
struct tracker *tracker_create(struct checker *checker);
/* Comes after the other checks, so that a shadow is accessed only where its memory is. */
void check_unset_uses(struct tracker *tracker);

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
/* The name ends at its first dot, where LLVM's suffixes start. */
LLVMValueRef make_object(struct ir *ir, const char *name, enum weft_object_kind kind,
                         unsigned argument);
LLVMValueRef make_place(struct ir *ir, LLVMValueRef instruction, unsigned fault, unsigned access,
                        int64_t scale);
/* Calls a primitive of the library that takes a dimension. */
LLVMValueRef call_query(struct ir *ir, enum intrinsic query, LLVMTypeRef type, unsigned dimension);
/* `fields` are those of a struct weft_finding, up to the work-item's id. */
void report_fields_unless(struct ir *ir, LLVMValueRef holds, LLVMValueRef *fields, unsigned count);
void report_unless(struct checker *checker, LLVMValueRef holds, struct finding finding);
/* Makes an instruction run only if a condition holds, and give 0 otherwise. The builder then stands
 * before it. */
void run_only_if(struct ir *ir, LLVMValueRef condition, bool is_likely, LLVMValueRef instruction);
/* Makes what is added from here on run only if a condition holds. Returns the instruction at which
 * the ways meet again. */
LLVMValueRef begin_if(struct ir *ir, LLVMValueRef condition, bool is_likely);
/* Whether work-items that run together may make an access at overlapping offsets. */
LLVMValueRef lanes_may_meet(struct ir *ir, const struct checked_access *access,
                            LLVMValueRef offset);
