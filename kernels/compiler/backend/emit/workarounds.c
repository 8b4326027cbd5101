/* Work-arounds for LLVM 22. Each has a test of its name in tests/workarounds/, which fails once
 * LLVM no longer needs it. One with no link has no known report upstream. Those that cannot run
 * here name their place.
 *
 *   ternary_logic     wrong code; the search for the instruction is in target/ternary_logic.c
 *                     https://github.com/llvm/llvm-project/issues/157929, mended for later versions
 *                     by https://github.com/llvm/llvm-project/pull/209782
 *   irreducible       wrong code; normalize() in analysis/flow.c
 *   pointer_vectors   invalid IR
 *   constructor_data  unreadable bitcode; drop_constructors_data() in frontend/cxx_runtime.c
 *   half_loads        slow code; discussed in https://github.com/llvm/llvm-project/pull/126033
 *   lane_moves        slow code
 *   joined_splats     slow code; kept_apart() in widen/joins.c
 *   masks             slow code; spread_masks.c
 *                     https://github.com/llvm/llvm-project/issues/61104 is one case of it
 *   masked_stores     slow code; a volatile load in widen/memory.c
 *                     https://github.com/llvm/llvm-project/issues/213195
 *   sve_shuffles      slow code
 *   sse4a             slow code; the tuning in target/x86.c
 *   vector_casts      vectors stay whole; split_cast() in simplify/scalarize.c
 *   vector_addresses  slow code; prepare_access() in simplify/scalarize.c
 *   long_blocks       slow builds; for runs of accesses, see
 *                     https://github.com/llvm/llvm-project/pull/205689
 *   large_functions   slow builds */
#include "kernels/compiler/backend/emit/workarounds.h"

#include "kernels/compiler/backend/emit/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <llvm-c/Support.h>
#include <string.h>

/* ternary_logic */

/* An operation with a second use is not merged with the blend that follows it. */
static void keep_blends_apart(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    const char *name = "llvm.fake.use";
    LLVMValueRef use = LLVMGetOrInsertFunction(ir->module, name, strlen(name),
                                               LLVMFunctionType(ir->none, NULL, 0, true));
    FOR_MODULE(instruction, ir->module) {
        LLVMOpcode opcode = ir_opcode(instruction);
        if ((opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMAdd || opcode == LLVMBitCast) &&
            ir_is_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind) &&
            ir_bits(ir, ir_element_type(LLVMTypeOf(instruction))) >= 32) {
            ir_before(ir, LLVMGetNextInstruction(instruction));
            ir_call(ir, use, &instruction, 1);
        }
    }
}

/* Instructions are then selected one by one, and take no operand from memory. */
static void select_plainly(struct kernel *kernel)
{
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (!LLVMIsDeclaration(function))
            ir_add_attribute(function, "optnone");
}

bool avoid_doubtful_code(struct kernel *kernel, LLVMMemoryBufferRef object, unsigned attempt)
{
    static void (*const remedies[])(struct kernel *kernel) = {keep_blends_apart, select_plainly};
    const struct target *target = kernel->target;
    if (attempt >= COUNT_OF(remedies) || !target->is_doubtful || !target->is_doubtful(object))
        return false;
    remedies[attempt](kernel);
    return true;
}

/* pointer_vectors */

/* A fence, which is for floats only, hides where a value comes from and is no instruction. */
static LLVMValueRef hidden_addresses(struct ir *ir, LLVMValueRef pointers)
{
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(pointers));
    LLVMTypeRef words = LLVMVectorType(ir->i64, lanes);
    LLVMValueRef doubles = ir_bit_cast(ir, LLVMBuildPtrToInt(ir->builder, pointers, words, ""),
                                       LLVMVectorType(LLVMDoubleTypeInContext(ir->context), lanes));
    return ir_bit_cast(ir, ir_operation(ir, "llvm.arithmetic.fence", VALUES(doubles)), words);
}

bool hide_pointer_vectors(struct kernel *kernel, LLVMValueRef instruction)
{
    struct ir *ir = &kernel->ir;
    bool compares = LLVMIsAICmpInst(instruction);
    if (!compares && !LLVMIsAPtrToIntInst(instruction))
        return false;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    if (!ir_member_count(type) || !ir_is_kind(ir_element_type(type), LLVMPointerTypeKind))
        return false;
    ir_before(ir, instruction);
    LLVMValueRef left = hidden_addresses(ir, LLVMGetOperand(instruction, 0));
    ir_replace(instruction,
               compares ? ir_compare(ir, LLVMGetICmpPredicate(instruction), left,
                                     hidden_addresses(ir, LLVMGetOperand(instruction, 1)))
                        : LLVMBuildIntCast2(ir->builder, left, LLVMTypeOf(instruction), false, ""));
    return true;
}

/* half_loads */

/* Converts a half that comes from memory in a register that is otherwise zero. */
bool clear_around_halves(struct kernel *kernel, LLVMValueRef conversion)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef half =
        ir_opcode(conversion) == LLVMFPExt ? LLVMIsALoadInst(LLVMGetOperand(conversion, 0)) : NULL;
    if (!kernel->target->merges_halves || !half ||
        !ir_is_kind(LLVMTypeOf(half), LLVMHalfTypeKind) ||
        !ir_is_kind(LLVMTypeOf(conversion), LLVMFloatTypeKind))
        return false;
    ir_before(ir, conversion);
    LLVMValueRef bits = ir_resize(ir, ir_bit_cast(ir, half, ir_integer_type(ir, 16)), ir->i32);
    LLVMValueRef words = ir_with_member(ir, LLVMConstNull(LLVMVectorType(ir->i32, 4)), 0, bits);
    LLVMValueRef halves = ir_bit_cast(ir, words, LLVMVectorType(LLVMTypeOf(half), 8));
    LLVMValueRef floats = LLVMBuildFPExt(ir->builder, ir_slice(ir, halves, 0, 1, 4),
                                         LLVMVectorType(LLVMTypeOf(conversion), 4), "");
    ir_replace(conversion, ir_member(ir, floats, 0));
    return true;
}

/* lane_moves */

static bool makes_address(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    LLVMValueRef user = use ? LLVMGetUser(use) : NULL;
    return user &&
           (LLVMIsAGetElementPtrInst(user) || (LLVMIsACastInst(user) && makes_address(user)));
}

/* Moving a lane to a scalar register is the slowest step of a gather, so offsets move two at a
 * time. The code generator merges the moves that are the same. */
bool pair_lane_moves(struct kernel *kernel, LLVMValueRef extraction)
{
    struct ir *ir = &kernel->ir;
    int64_t lane;
    if (!LLVMIsAExtractElementInst(extraction) || LLVMTypeOf(extraction) != ir->i32 ||
        !ir_is_constant(LLVMGetOperand(extraction, 1), &lane) || !makes_address(extraction))
        return false;
    LLVMValueRef offsets = LLVMGetOperand(extraction, 0);
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(offsets));
    if (lanes % 2 || LLVMIsALoadInst(offsets))
        return false;
    ir_before(ir, extraction);
    LLVMValueRef pairs =
        ir_bit_cast(ir, ir_freeze(ir, offsets), LLVMVectorType(ir->i64, lanes / 2));
    LLVMValueRef pair = ir_member(ir, pairs, lane / 2);
    ir_replace(extraction,
               ir_resize(ir, ir_binary_constant(ir, LLVMLShr, pair, lane % 2 * 32), ir->i32));
    return true;
}

/* sve_shuffles */

/* A shuffle of two of SVE's registers goes lane by lane through the stack. That of one is a table
 * lookup, so two of those are blended. */
bool split_shuffles(struct kernel *kernel, LLVMValueRef shuffle)
{
    struct ir *ir = &kernel->ir;
    enum { MOST_SHUFFLED = 64 };
    if (kernel->target->scalable_bits <= LEAST_VECTOR_BITS || !LLVMIsAShuffleVectorInst(shuffle) ||
        !ir_is_kind(LLVMTypeOf(shuffle), LLVMVectorTypeKind) ||
        LLVMTypeOf(shuffle) != LLVMTypeOf(LLVMGetOperand(shuffle, 0)) ||
        LLVMIsUndef(LLVMGetOperand(shuffle, 1)))
        return false;
    int lanes = (int)LLVMGetNumMaskElements(shuffle), indices[2][MOST_SHUFFLED];
    if (lanes > MOST_SHUFFLED || ir_bits(ir, LLVMTypeOf(shuffle)) <= LEAST_VECTOR_BITS)
        return false;
    LLVMValueRef takes_first[MOST_SHUFFLED], sides[2];
    for (int lane = 0; lane < lanes; lane++) {
        int index = LLVMGetMaskValue(shuffle, lane);
        indices[0][lane] = index < lanes ? index : -1;
        indices[1][lane] = index - lanes;
        takes_first[lane] = ir_constant(ir->i1, index < lanes);
    }
    ir_before(ir, shuffle);
    for (unsigned side = 0; side < 2; side++)
        sides[side] = ir_shuffle(ir, LLVMGetOperand(shuffle, side), NULL, indices[side], lanes);
    ir_replace(shuffle, ir_select(ir, LLVMConstVector(takes_first, lanes), sides[0], sides[1]));
    return true;
}

/* long_blocks */

/* LLVM's schedulers take cubic time over a run of accesses that may depend on each other. A fence
 * for one thread ends the run, and is no instruction. */
static bool bound_access_runs(struct ir *ir, LLVMBasicBlockRef block)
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
    return run >= LONGEST_RUN;
}

/* Other steps of code generation take quadratic time in a block's length. A block whose address is
 * taken is not merged again. */
static bool cut_long_block(LLVMValueRef function, LLVMBasicBlockRef block)
{
    enum { LONGEST_BLOCK = 1500 };
    unsigned length = 0;
    FOR_INSTRUCTIONS(instruction, block)
        if (!LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) &&
            ++length % LONGEST_BLOCK == 0)
            LLVMBlockAddress(function, bridge_split_block(instruction));
    return length >= LONGEST_BLOCK;
}

bool cut_long_blocks(struct kernel *kernel)
{
    bool changed = false;
    FOR_FUNCTIONS(function, kernel->ir.module)
        FOR_BLOCKS(block, function) {
            changed |= bound_access_runs(&kernel->ir, block);
            changed |= cut_long_block(function, block);
        }
    return changed;
}

/* large_functions */

/* Two passes take quadratic time in large functions. One is told that every function is large, and
 * the other is left out for those that are. LLD resets the options each time that it links. */
void set_generator_options(const struct kernel *kernel)
{
    enum { MOST_RESCHEDULED_INSTRUCTIONS = 10000 };
    bool is_large = kernel->facts.scalar_reason == SCALAR_HUGE ||
                    ir_instruction_count(kernel->work_group) > MOST_RESCHEDULED_INSTRUCTIONS;
    const char *options[] = {"weft-compiler", "-cgpp-huge-func=0",
                             is_large ? "-disable-post-ra=true" : "-disable-post-ra=false"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
}
