/* Last changes to optimized IR, which an optimizer would undo or must not see. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/ir/bridge.h"

/* A buffer may lie at whatever address the application gave, so no access counts on more alignment
 * than that of its elements. */
static void limit_alignment(struct ir *ir, LLVMValueRef instruction)
{
    if (ir_calls(instruction, "llvm.mem")) {
        ir_remove_attribute(instruction, 1, "align");
        ir_remove_attribute(instruction, 2, "align");
    } else if (ir_is_plain_access(instruction) && !ir_is_marked(ir, instruction, "nontemporal") &&
               ir_space(ir_address(instruction)) != SPACE_PRIVATE) {
        unsigned element =
            LLVMABIAlignmentOfType(ir->layout, ir_element_type(ir_access_type(instruction)));
        if (LLVMGetAlignment(instruction) > element)
            LLVMSetAlignment(instruction, element);
    }
}

/* Converts a half that comes from memory in a register that is otherwise zero. */
static void clear_around_half(struct ir *ir, LLVMValueRef conversion)
{
    LLVMValueRef half =
        ir_opcode(conversion) == LLVMFPExt ? LLVMIsALoadInst(LLVMGetOperand(conversion, 0)) : NULL;
    if (!half || !ir_is_kind(LLVMTypeOf(half), LLVMHalfTypeKind) ||
        !ir_is_kind(LLVMTypeOf(conversion), LLVMFloatTypeKind))
        return;
    ir_before(ir, conversion);
    LLVMValueRef bits =
        ir_resize(ir, LLVMBuildBitCast(ir->builder, half, ir_integer_type(ir, 16), ""), ir->i32);
    LLVMValueRef words = ir_with_member(ir, LLVMConstNull(LLVMVectorType(ir->i32, 4)), 0, bits);
    LLVMValueRef halves =
        LLVMBuildBitCast(ir->builder, words, LLVMVectorType(LLVMTypeOf(half), 8), "");
    LLVMValueRef floats = LLVMBuildFPExt(ir->builder, ir_slice(ir, halves, 0, 1, 4),
                                         LLVMVectorType(LLVMTypeOf(conversion), 4), "");
    ir_replace(conversion, ir_member(ir, floats, 0));
}

static bool makes_address(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    LLVMValueRef user = use ? LLVMGetUser(use) : NULL;
    return user &&
           (LLVMIsAGetElementPtrInst(user) || (LLVMIsACastInst(user) && makes_address(user)));
}

/* Moving a lane to a scalar register is the slowest step of a gather, so offsets move two at a
 * time. The code generator merges the moves that are the same. */
static void extract_with_neighbour(struct ir *ir, LLVMValueRef extraction)
{
    int64_t lane;
    if (!LLVMIsAExtractElementInst(extraction) || LLVMTypeOf(extraction) != ir->i32 ||
        !ir_is_constant(LLVMGetOperand(extraction, 1), &lane) || !makes_address(extraction))
        return;
    LLVMValueRef offsets = LLVMGetOperand(extraction, 0);
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(offsets));
    if (lanes % 2 || LLVMIsALoadInst(offsets))
        return;
    ir_before(ir, extraction);
    LLVMValueRef pairs = LLVMBuildBitCast(ir->builder, LLVMBuildFreeze(ir->builder, offsets, ""),
                                          LLVMVectorType(ir->i64, lanes / 2), "");
    LLVMValueRef pair = ir_member(ir, pairs, lane / 2);
    ir_replace(extraction,
               ir_resize(ir, ir_binary_constant(ir, LLVMLShr, pair, lane % 2 * 32), ir->i32));
}

/* LLVM's schedulers take cubic time over a run of accesses that may depend on each other. A fence
 * for one thread ends the run, and is no instruction. */
static void bound_access_runs(struct ir *ir, LLVMBasicBlockRef block)
{
    enum { LONGEST_RUN = 96 };
    unsigned run = 0;
    FOR_INSTRUCTIONS(instruction, block) {
        if (!bridge_reads_memory(instruction) && !bridge_writes_memory(instruction))
            continue;
        if (++run % LONGEST_RUN == 0) {
            ir_before(ir, instruction);
            LLVMBuildFence(ir->builder, LLVMAtomicOrderingAcquireRelease, true, "");
        }
    }
}

/* Other steps of code generation take quadratic time in a block's length. A block whose address is
 * taken is not merged again. */
static void cut_long_block(LLVMValueRef function, LLVMBasicBlockRef block)
{
    enum { LONGEST_BLOCK = 1500 };
    unsigned length = 0;
    FOR_INSTRUCTIONS(instruction, block)
        if (!LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) &&
            ++length % LONGEST_BLOCK == 0)
            LLVMBlockAddress(function, bridge_split_block(instruction));
}

void legalize(struct kernel *kernel)
{
    FOR_FUNCTIONS(function, kernel->ir.module) {
        FOR_BODY(instruction, function) {
            limit_alignment(&kernel->ir, instruction);
            if (kernel->target->merges_halves)
                clear_around_half(&kernel->ir, instruction);
        }
        FOR_BODY(instruction, function)
            extract_with_neighbour(&kernel->ir, instruction);
        FOR_BLOCKS(block, function) {
            bound_access_runs(&kernel->ir, block);
            cut_long_block(function, block);
        }
    }
}
