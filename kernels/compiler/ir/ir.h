/* Shorthand for reading and writing IR through LLVM's C API. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>

/* spir64's address spaces. They stay in the IR, and every target treats them alike. */
enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

/* The loop's body may erase the item that it is given. */
#define IR_FOR(type, name, first, next)                                                            \
    for (type name = first, name##_next; name && (name##_next = next(name), 1); name = name##_next)
#define FOR_FUNCTIONS(name, module)                                                                \
    IR_FOR(LLVMValueRef, name, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_GLOBALS(name, module)                                                                  \
    IR_FOR(LLVMValueRef, name, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_BLOCKS(name, function)                                                                 \
    IR_FOR(LLVMBasicBlockRef, name, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_INSTRUCTIONS(name, block)                                                              \
    IR_FOR(LLVMValueRef, name, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_BODY(name, function) IR_FOR(LLVMValueRef, name, ir_first(function), ir_next)
#define FOR_MODULE(name, module)                                                                   \
    FOR_FUNCTIONS(name##_function, module)                                                         \
        FOR_BODY(name, name##_function)
#define FOR_PHIS(name, block)                                                                      \
    IR_FOR(LLVMValueRef, name, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), ir_next_phi)
/* Without a call's callee. */
#define FOR_OPERANDS(name, user)                                                                   \
    for (unsigned name##_index = 0; name##_index < ir_operand_count(user); name##_index++)         \
        for (LLVMValueRef name = LLVMGetOperand(user, name##_index); name; name = NULL)
#define FOR_USERS(name, value)                                                                     \
    IR_FOR(LLVMUseRef, name##_use, LLVMGetFirstUse(value), LLVMGetNextUse)                         \
    for (LLVMValueRef name = LLVMGetUser(name##_use); name; name = NULL)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* An array and its length, as two arguments. */
#define IR_ARRAY(type, ...) (type[]){__VA_ARGS__}, COUNT_OF(((type[]){__VA_ARGS__}))
#define VALUES(...) IR_ARRAY(LLVMValueRef, __VA_ARGS__)
#define TYPES(...) IR_ARRAY(LLVMTypeRef, __VA_ARGS__)

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* A module, and a position in it where code is added. */
struct ir {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMMetadataRef location; /* in the source, of what is added at the ends of blocks; or NULL */
    LLVMTypeRef none, i1, i8, i32, i64, pointer;
};

void ir_init(struct ir *ir, LLVMModuleRef module);
void ir_finish(struct ir *ir);

/* Reading */

LLVMValueRef ir_first(LLVMValueRef function);
LLVMValueRef ir_next(LLVMValueRef instruction);
LLVMValueRef ir_next_phi(LLVMValueRef phi);
/* Whether LLVM may round any of its arithmetic in another way. */
bool ir_has_loose_math(LLVMValueRef function);
bool ir_has_loops(LLVMValueRef function);
unsigned ir_instruction_count(LLVMValueRef function);
/* 0 for what is not an instruction. */
LLVMOpcode ir_opcode(LLVMValueRef value);
const char *ir_name(LLVMValueRef value);
/* The name of the function that `value` calls, or "". */
const char *ir_callee_name(LLVMValueRef value);
/* Whether `value` calls one of LLVM's intrinsics whose name starts with `prefix`. */
bool ir_calls(LLVMValueRef value, const char *prefix);
/* Without a call's callee. */
unsigned ir_operand_count(LLVMValueRef instruction);
bool ir_is_constant(LLVMValueRef value, int64_t *number);
/* What a comparison of two pointers asks of their offsets. A loop that runs backwards may end below
 * its array. */
LLVMIntPredicate ir_signed_predicate(LLVMValueRef comparison);
bool ir_is_division(LLVMValueRef value);
bool ir_is_kind(LLVMTypeRef type, LLVMTypeKind kind);
/* A vector's element type, or the type itself. */
LLVMTypeRef ir_element_type(LLVMTypeRef type);
/* The members of a structure, array or vector; 0 for a scalar. */
unsigned ir_member_count(LLVMTypeRef type);
LLVMTypeRef ir_member_type(LLVMTypeRef type, unsigned member);
bool ir_is_float(LLVMTypeRef type);
unsigned ir_bits(const struct ir *ir, LLVMTypeRef type);
uint64_t ir_bytes(const struct ir *ir, LLVMTypeRef type);
unsigned ir_space(LLVMValueRef pointer);
LLVMValueRef ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);
/* Which operand of a load, store or atomic operation is its address; -1 for anything else. */
int ir_address_operand(LLVMValueRef instruction);
LLVMValueRef ir_address(LLVMValueRef access);
LLVMTypeRef ir_access_type(LLVMValueRef access);
/* A load or store that is neither atomic nor volatile. */
bool ir_is_plain_access(LLVMValueRef instruction);
/* An atomic or volatile read, which can see what another work-item does meanwhile. */
bool ir_is_synchronizing_read(LLVMValueRef instruction);
bool ir_branch_weights(LLVMValueRef branch, int64_t weights[2]);
unsigned ir_metadata_kind(const struct ir *ir, const char *name);
unsigned ir_attribute_kind(const char *name);
bool ir_has_attribute(LLVMValueRef function, const char *name);

/* Positioning */

void ir_before(struct ir *ir, LLVMValueRef instruction);
/* At the first place where `value` can be used. */
void ir_after(struct ir *ir, LLVMValueRef value);
void ir_at_end(struct ir *ir, LLVMBasicBlockRef block);
/* At the end of a block, whose branch is erased. */
void ir_reopen(struct ir *ir, LLVMBasicBlockRef block);
/* Branches to a block, and goes on there. */
void ir_go_on(struct ir *ir, LLVMBasicBlockRef block);
/* Gives what is added from now on the source line of an instruction, or none for NULL. */
void ir_locate(struct ir *ir, LLVMValueRef instruction);
LLVMBasicBlockRef ir_here(const struct ir *ir);
/* A new block at the end of the current function. */
LLVMBasicBlockRef ir_new_block(struct ir *ir, const char *name);

/* Writing */

/* An integer, or a vector of equal ones. */
LLVMValueRef ir_constant(LLVMTypeRef type, int64_t number);
LLVMTypeRef ir_integer_type(const struct ir *ir, unsigned bits);
/* `element` in as many lanes as `type` has. */
LLVMTypeRef ir_with_element(LLVMTypeRef type, LLVMTypeRef element);
LLVMValueRef ir_binary(struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef ir_binary_constant(struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, int64_t right);
LLVMValueRef ir_compare(struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef left,
                        LLVMValueRef right);
LLVMValueRef ir_compare_constant(struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef left,
                                 int64_t right);
LLVMValueRef ir_select(struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
/* At the start of a block with two ways in. The builder stays where it is. */
LLVMValueRef ir_phi(struct ir *ir, LLVMBasicBlockRef block, LLVMValueRef first,
                    LLVMBasicBlockRef first_from, LLVMValueRef second,
                    LLVMBasicBlockRef second_from);
/* A conjunction in which NULL stands for true. */
LLVMValueRef ir_both(struct ir *ir, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef ir_freeze(struct ir *ir, LLVMValueRef value);
LLVMValueRef ir_bit_cast(struct ir *ir, LLVMValueRef value, LLVMTypeRef type);
/* Truncates or zero-extends. A value that has the type, of whatever kind, is left as it is. */
LLVMValueRef ir_resize(struct ir *ir, LLVMValueRef value, LLVMTypeRef type);
/* Of a structure, array or vector. */
LLVMValueRef ir_member(struct ir *ir, LLVMValueRef whole, unsigned member);
LLVMValueRef ir_with_member(struct ir *ir, LLVMValueRef whole, unsigned member, LLVMValueRef value);
LLVMValueRef ir_splat(struct ir *ir, LLVMValueRef value, unsigned lanes);
/* A negative index leaves its lane undefined. `right` may be NULL. */
LLVMValueRef ir_shuffle(struct ir *ir, LLVMValueRef left, LLVMValueRef right, const int *indices,
                        unsigned count);
/* `count` elements from `first` on, which are undefined past the vector's end. */
LLVMValueRef ir_slice(struct ir *ir, LLVMValueRef vector, unsigned first, unsigned step,
                      unsigned count);
LLVMValueRef ir_concatenate(struct ir *ir, const LLVMValueRef *pieces, unsigned count);
LLVMValueRef ir_offset(struct ir *ir, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef ir_offset_constant(struct ir *ir, LLVMValueRef pointer, int64_t bytes);
/* An integer or a pointer, plus a distance. */
LLVMValueRef ir_advance(struct ir *ir, LLVMValueRef value, LLVMValueRef distance);
/* An integer, plus the bytes that a getelementptr adds to its base. Other pointers add nothing. */
LLVMValueRef ir_add_offset_of(struct ir *ir, LLVMValueRef sum, LLVMValueRef pointer);
LLVMValueRef ir_load(struct ir *ir, LLVMTypeRef type, LLVMValueRef address, unsigned alignment);
/* Loads a naturally aligned field that never changes while the kernel runs. */
LLVMValueRef ir_load_invariant(struct ir *ir, LLVMTypeRef type, LLVMValueRef base, size_t offset);
LLVMValueRef ir_store(struct ir *ir, LLVMValueRef value, LLVMValueRef address, unsigned alignment);
/* A stack slot of the current function. Later passes turn those that they can into registers. */
LLVMValueRef ir_variable(struct ir *ir, LLVMTypeRef type);
/* A private global that holds a constant. */
LLVMValueRef ir_add_constant(struct ir *ir, const char *name, LLVMValueRef value);
LLVMValueRef ir_get(struct ir *ir, LLVMValueRef variable);
void ir_set(struct ir *ir, LLVMValueRef variable, LLVMValueRef value);
/* To an i64 that is seldom touched, and so is kept out of registers. */
void ir_add_to_count(struct ir *ir, LLVMValueRef count, LLVMValueRef amount);
LLVMValueRef ir_call(struct ir *ir, LLVMValueRef function, LLVMValueRef *arguments, unsigned count);
LLVMValueRef ir_intrinsic(struct ir *ir, const char *name, LLVMTypeRef *overloads,
                          unsigned overload_count, LLVMValueRef *arguments, unsigned count);
/* An intrinsic that is overloaded on the type of its first argument alone. */
LLVMValueRef ir_operation(struct ir *ir, const char *name, LLVMValueRef *arguments, unsigned count);
/* For reading, into the cache of that level. */
LLVMValueRef ir_prefetch(struct ir *ir, LLVMValueRef address, unsigned level);
/* A copy of an instruction, with as many operands as ir_operand_count() says; NULL for its own. */
LLVMValueRef ir_copy(struct ir *ir, LLVMValueRef instruction, const LLVMValueRef *operands);
void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);
/* Makes 0 of the variables that are read before they are set, once they are in registers. */
void ir_zero_unset_values(LLVMValueRef function);
/* A branch whose first way is the likely one. */
void ir_branch_likely(struct ir *ir, LLVMValueRef condition, LLVMBasicBlockRef likely,
                      LLVMBasicBlockRef unlikely);
/* Attaches metadata that says nothing more than that it is there. */
void ir_mark(const struct ir *ir, LLVMValueRef instruction, const char *name);
bool ir_is_marked(const struct ir *ir, LLVMValueRef instruction, const char *name);
void ir_unmark(LLVMValueRef instruction, const char *name);
/* These take a function or a call. Its parameters count from 1. */
void ir_set_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                      uint64_t value);
void ir_add_attribute(LLVMValueRef function, const char *name);
void ir_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);

/* A loop that runs at least once, and again while its counter is below the end. */
struct ir_loop {
    LLVMValueRef counter;
    LLVMBasicBlockRef header;
};

struct ir_loop ir_loop_begin(struct ir *ir, LLVMValueRef first);
void ir_loop_end(struct ir *ir, struct ir_loop loop, int64_t step, LLVMValueRef end);
