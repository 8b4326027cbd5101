/* Merges the accesses to four bytes or two halves of a structure into one to a word. Words are what
 * CPUs gather and transpose well, and a structure of one word needs neither. */
#include "kernels/compiler/backend/analysis/accesses.h"
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/prepare/passes.h"

enum { WORD_BYTES = 4 };

static LLVMValueRef word_address(struct ir *ir, const struct access *access, unsigned first)
{
    return ir_offset_constant(ir, ir_address(access->leader),
                              ((int64_t)first - access->leader_field) * access->bytes);
}

static void merge_loads(struct ir *ir, const struct access *access, unsigned first)
{
    LLVMValueRef word = ir_load(ir, ir->i32, word_address(ir, access, first), 1);
    copy_alias_tags(ir, access->leader, word);
    for (unsigned i = 0; i < WORD_BYTES / access->bytes; i++) {
        LLVMValueRef load = access->fields[first + i];
        LLVMValueRef bits = ir_binary_constant(ir, LLVMLShr, word, (int64_t)i * 8 * access->bytes);
        bits = ir_resize(ir, bits, ir_integer_type(ir, 8 * access->bytes));
        LLVMReplaceAllUsesWith(load, ir_bit_cast(ir, bits, LLVMTypeOf(load)));
    }
}

static void merge_stores(struct ir *ir, const struct access *access, unsigned first)
{
    LLVMValueRef word = NULL;
    for (unsigned i = 0; i < WORD_BYTES / access->bytes; i++) {
        /* Padding may be poison, which must not spread to the other fields. */
        LLVMValueRef bits = ir_freeze(ir, LLVMGetOperand(access->fields[first + i], 0));
        bits = ir_bit_cast(ir, bits, ir_integer_type(ir, 8 * access->bytes));
        bits = ir_binary_constant(ir, LLVMShl, ir_resize(ir, bits, ir->i32),
                                  (int64_t)i * 8 * access->bytes);
        word = word ? ir_binary(ir, LLVMOr, word, bits) : bits;
    }
    copy_alias_tags(ir, access->leader, ir_store(ir, word, word_address(ir, access, first), 1));
}

bool merge_subwords(struct kernel *kernel, const struct flow *flow)
{
    struct ir *ir = &kernel->ir;
    const struct map accesses = find_accesses(shapes_of_sample_tile(kernel, flow, 0));
    struct list merged = {0};
    FOR_BODY(instruction, flow->function) {
        const struct access *access = map_get(&accesses, instruction);
        if (!access || access->leader != instruction || access->bytes >= WORD_BYTES)
            continue;
        unsigned fields = WORD_BYTES / access->bytes;
        ir_before(ir, instruction);
        for (unsigned first = 0; access_has_fields(access, first, fields); first += fields) {
            (LLVMIsALoadInst(instruction) ? merge_loads : merge_stores)(ir, access, first);
            for (unsigned i = first; i < first + fields; i++)
                list_append(&kernel->arena, &merged, access->fields[i]);
        }
    }
    FOR_EACH(LLVMValueRef, instruction, merged)
        LLVMInstructionEraseFromParent(instruction);
    return merged.count;
}
