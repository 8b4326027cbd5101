#include "kernels/compiler/backend/analysis/forms.h"

#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/ir/bridge.h"

#include <stdlib.h>

bool has_vector_form(const struct shapes *shapes, LLVMValueRef instruction)
{
    unsigned count = ir_operand_count(instruction);
    int64_t member;
    if (count > MOST_VECTOR_OPERANDS || bridge_reads_memory(instruction) ||
        bridge_writes_memory(instruction))
        return false;
    switch (ir_opcode(instruction)) {
    case LLVMExtractElement:
    case LLVMInsertElement:
        return ir_is_constant(LLVMGetOperand(instruction, count - 1), &member) &&
               (uint64_t)member < ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMFreeze:
        return true;
    case LLVMSelect:
        return !ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    case LLVMCall:
        for (unsigned i = 0; i < count; i++)
            if (ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, i))) ||
                (bridge_operand_stays_scalar(instruction, i) &&
                 !shape_is_uniform(shape_of(shapes, LLVMGetOperand(instruction, i)))))
                return false;
        return intrinsic_has(instruction, TRAIT_NATIVE) ||
               bridge_vector_intrinsic(instruction, shapes->tile.lanes);
    default:
        return !ir_member_count(LLVMTypeOf(instruction)) &&
               !ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    }
}

/* A floating-point sum depends on its order, which only the work-group collectives leave open. */
static bool may_reassociate(const struct shapes *shapes, LLVMValueRef pointer)
{
    const struct kernel *kernel = shapes->kernel;
    int64_t offset;
    return kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH) ||
           (kernel->facts.is_ordered &&
            bridge_strip_constant_offset(kernel->ir.layout, pointer, &offset) ==
                LLVMGetParam(shapes->flow->function, PARAMETER_LOCAL_MEMORY) &&
            offset < WEFT_ALIGNMENT);
}

const struct atomic *combined_atomic(const struct shapes *shapes, LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicRMWInst(instruction) || !shape_of(shapes, instruction).is_varying ||
        !shape_is_uniform(shape_of(shapes, ir_address(instruction))))
        return NULL;
    if (LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFAdd &&
        !may_reassociate(shapes, ir_address(instruction)))
        return NULL;
    return atomic_of(instruction);
}

/* Local and private memory are this thread's alone, and have padding around them (weft/abi.h). */
bool access_is_padded(const struct shapes *shapes, const struct access *access)
{
    LLVMValueRef pointer = ir_address(access->leader);
    return llabs(shape_of(shapes, pointer).stride) * tile_width(shapes->tile) <= WEFT_PADDING / 2 &&
           (points_into_local_memory(pointer) || points_into_private_memory(pointer));
}

static bool has_masked_form(const struct target *target, const struct access *access)
{
    return target->has_mask_registers || (target->has_masked_words && access->bytes >= 4);
}

/* FORM_NONE where there is none, with that mask. */
static enum form fast_form(const struct shapes *shapes, const struct access *access, bool is_full)
{
    const struct target *target = shapes->kernel->target;
    bool loads = LLVMIsALoadInst(access->leader);
    bool rows_differ = shape_of(shapes, ir_address(access->leader)).rows_differ;
    switch (access->pattern) {
    case ACCESS_ROW_UNIFORM:
        return is_full || loads || !rows_differ ? FORM_SCALAR : FORM_NONE;
    case ACCESS_CONTIGUOUS:
    case ACCESS_REVERSED:
        if (is_full || (ir_is_marked(&shapes->kernel->ir, access->leader, INTERLEAVED_METADATA) &&
                        node_has_all_lanes(shapes, flow_node(shapes->flow, access->leader))))
            return FORM_VECTOR;
        if (access_is_padded(shapes, access))
            return FORM_PADDED;
        /* Without mask registers, a masked store is many times slower than a plain one. */
        return target->has_mask_registers || (loads && has_masked_form(target, access))
                   ? FORM_MASKED
                   : FORM_NONE;
    case ACCESS_INTERLEAVED:
        if (access->is_sparse)
            return FORM_MASKED_TRANSPOSED;
        return is_full || (loads && !rows_differ && access_is_padded(shapes, access))
                   ? FORM_TRANSPOSED
                   : FORM_NONE;
    case ACCESS_SPACED:
        return is_full ? FORM_TRANSPOSED : FORM_NONE;
    default:
        return is_full && access->length > 1 ? FORM_TRANSPOSED : FORM_NONE;
    }
}

static enum form general_form(const struct shapes *shapes, const struct access *access,
                              bool is_full, bool is_strided)
{
    /* A loop over the active lanes ends in a misprediction, which takes as long as this many
     * stores. It would also store a structure field by field. */
    enum { MOST_REPEATED_LANES = 16 };
    const struct target *target = shapes->kernel->target;
    bool is_contiguous = access->pattern == ACCESS_CONTIGUOUS || access->pattern == ACCESS_REVERSED;
    if (is_contiguous && is_strided && has_masked_form(target, access))
        return FORM_MASKED;
    if (access->pattern == ACCESS_INTERLEAVED && is_strided && target->has_mask_registers)
        return FORM_MASKED_TRANSPOSED;
    if (LLVMIsALoadInst(access->leader))
        return target->has_gather ? FORM_GATHER : FORM_EVERY_LANE;
    if (target->has_scatter && access->bytes >= 4)
        return FORM_GATHER;
    bool repeats = tile_width(shapes->tile) <= MOST_REPEATED_LANES || is_full;
    return repeats && !access->is_sparse && access->pattern >= ACCESS_INTERLEAVED ? FORM_EVERY_LANE
                                                                                  : FORM_LANE_LOOP;
}

struct forms forms_of(const struct shapes *shapes, const struct access *access, bool is_full)
{
    if (access->pattern == ACCESS_TABLE || access->pattern == ACCESS_BY_LANE)
        return (struct forms){.general =
                                  access->pattern == ACCESS_TABLE ? FORM_TABLE : FORM_LANE_LOOP};
    bool is_guarded = shape_of(shapes, ir_address(access->leader)).is_guarded &&
                      !shapes_bail_out_at(shapes, access->leader);
    struct forms forms = {fast_form(shapes, access, is_full),
                          general_form(shapes, access, is_full, !is_guarded), false};
    if (access->fixed)
        return (struct forms){FORM_SHUFFLED, is_full ? FORM_NONE : forms.general, !is_full};
    if (access->pattern == ACCESS_SCATTERED && forms.general == FORM_EVERY_LANE)
        return (struct forms){.general = FORM_EVERY_LANE};
    if (forms.fast)
        return (struct forms){forms.fast, is_guarded ? forms.general : FORM_NONE, false};
    forms.fast = access->pattern == ACCESS_SCATTERED && forms.general == FORM_LANE_LOOP
                     ? FORM_TRANSPOSED
                     : fast_form(shapes, access, true);
    forms.needs_all_lanes = forms.fast;
    return forms;
}
