/* The writing half of ir.h. */
#include "kernels/compiler/ir/ir.h"

#include "kernels/compiler/ir/bridge.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MOST_LANES = 512 };

void ir_init(struct ir *ir, LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    *ir = (struct ir){
        .context = context,
        .module = module,
        .layout = LLVMGetModuleDataLayout(module),
        .builder = LLVMCreateBuilderInContext(context),
        .none = LLVMVoidTypeInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, SPACE_PRIVATE),
    };
}

void ir_finish(struct ir *ir)
{
    LLVMDisposeBuilder(ir->builder);
}

void ir_before(struct ir *ir, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(ir->builder, instruction);
}

void ir_after(struct ir *ir, LLVMValueRef value)
{
    LLVMValueRef next = LLVMIsAArgument(value) ? ir_first(LLVMGetParamParent(value))
                                               : LLVMGetNextInstruction(value);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    ir_before(ir, next);
}

void ir_at_end(struct ir *ir, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(ir->builder, block);
    LLVMSetCurrentDebugLocation2(ir->builder, ir->location);
}

void ir_reopen(struct ir *ir, LLVMBasicBlockRef block)
{
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    ir_at_end(ir, block);
}

void ir_go_on(struct ir *ir, LLVMBasicBlockRef block)
{
    LLVMBuildBr(ir->builder, block);
    ir_at_end(ir, block);
}

void ir_locate(struct ir *ir, LLVMValueRef instruction)
{
    ir->location = instruction ? LLVMInstructionGetDebugLoc(instruction) : NULL;
    LLVMSetCurrentDebugLocation2(ir->builder, ir->location);
}

LLVMBasicBlockRef ir_here(const struct ir *ir)
{
    return LLVMGetInsertBlock(ir->builder);
}

LLVMBasicBlockRef ir_new_block(struct ir *ir, const char *name)
{
    return LLVMAppendBasicBlockInContext(ir->context, LLVMGetBasicBlockParent(ir_here(ir)), name);
}

LLVMValueRef ir_constant(LLVMTypeRef type, int64_t number)
{
    LLVMTypeRef element = ir_element_type(type);
    unsigned bits = LLVMGetIntTypeWidth(element);
    uint64_t pattern =
        bits < 64 ? (uint64_t)number & ((UINT64_C(1) << bits) - 1) : (uint64_t)number;
    LLVMValueRef scalar = LLVMConstInt(element, pattern, bits >= 64);
    if (element == type)
        return scalar;
    LLVMValueRef lanes[MOST_LANES];
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        lanes[i] = scalar;
    return LLVMConstVector(lanes, LLVMGetVectorSize(type));
}

LLVMTypeRef ir_integer_type(const struct ir *ir, unsigned bits)
{
    return LLVMIntTypeInContext(ir->context, bits);
}

LLVMTypeRef ir_with_element(LLVMTypeRef type, LLVMTypeRef element)
{
    return ir_is_kind(type, LLVMVectorTypeKind) ? LLVMVectorType(element, LLVMGetVectorSize(type))
                                                : element;
}

LLVMValueRef ir_binary(struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildBinOp(ir->builder, opcode, left, right, "");
}

LLVMValueRef ir_binary_constant(struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, int64_t right)
{
    if ((opcode == LLVMAdd && right == 0) || (opcode == LLVMMul && right == 1))
        return left;
    return ir_binary(ir, opcode, left, ir_constant(LLVMTypeOf(left), right));
}

LLVMValueRef ir_compare(struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef left,
                        LLVMValueRef right)
{
    return LLVMBuildICmp(ir->builder, predicate, left, right, "");
}

LLVMValueRef ir_compare_constant(struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef left,
                                 int64_t right)
{
    return ir_compare(ir, predicate, left, ir_constant(LLVMTypeOf(left), right));
}

LLVMValueRef ir_select(struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    return LLVMBuildSelect(ir->builder, condition, yes, no, "");
}

LLVMValueRef ir_phi(struct ir *ir, LLVMBasicBlockRef block, LLVMValueRef first,
                    LLVMBasicBlockRef first_from, LLVMValueRef second,
                    LLVMBasicBlockRef second_from)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    LLVMPositionBuilder(builder, block, LLVMGetFirstInstruction(block));
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(first), "");
    LLVMDisposeBuilder(builder);
    LLVMAddIncoming(phi, (LLVMValueRef[]){first, second},
                    IR_ARRAY(LLVMBasicBlockRef, first_from, second_from));
    return phi;
}

LLVMValueRef ir_both(struct ir *ir, LLVMValueRef left, LLVMValueRef right)
{
    if (!left || !right || left == right)
        return left ? left : right;
    return ir_binary(ir, LLVMAnd, left, right);
}

LLVMValueRef ir_freeze(struct ir *ir, LLVMValueRef value)
{
    return LLVMBuildFreeze(ir->builder, value, "");
}

LLVMValueRef ir_bit_cast(struct ir *ir, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMBuildBitCast(ir->builder, value, type, "");
}

LLVMValueRef ir_resize(struct ir *ir, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMBuildIntCast2(ir->builder, value, type, false, "");
}

LLVMValueRef ir_member(struct ir *ir, LLVMValueRef whole, unsigned member)
{
    if (ir_is_kind(LLVMTypeOf(whole), LLVMVectorTypeKind))
        return LLVMBuildExtractElement(ir->builder, whole, ir_constant(ir->i64, member), "");
    return LLVMBuildExtractValue(ir->builder, whole, member, "");
}

LLVMValueRef ir_with_member(struct ir *ir, LLVMValueRef whole, unsigned member, LLVMValueRef value)
{
    if (ir_is_kind(LLVMTypeOf(whole), LLVMVectorTypeKind))
        return LLVMBuildInsertElement(ir->builder, whole, value, ir_constant(ir->i64, member), "");
    return LLVMBuildInsertValue(ir->builder, whole, value, member, "");
}

LLVMValueRef ir_splat(struct ir *ir, LLVMValueRef value, unsigned lanes)
{
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
    return LLVMBuildShuffleVector(ir->builder, ir_with_member(ir, empty, 0, value), empty,
                                  LLVMConstNull(LLVMVectorType(ir->i32, lanes)), "");
}

LLVMValueRef ir_shuffle(struct ir *ir, LLVMValueRef left, LLVMValueRef right, const int *indices,
                        unsigned count)
{
    LLVMValueRef lanes[MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = indices[i] < 0 ? LLVMGetPoison(ir->i32) : ir_constant(ir->i32, indices[i]);
    return LLVMBuildShuffleVector(ir->builder, left,
                                  right ? right : LLVMGetPoison(LLVMTypeOf(left)),
                                  LLVMConstVector(lanes, count), "");
}

LLVMValueRef ir_slice(struct ir *ir, LLVMValueRef vector, unsigned first, unsigned step,
                      unsigned count)
{
    int indices[MOST_LANES] = {0};
    for (unsigned i = 0; i < count; i++) {
        unsigned index = first + i * step;
        indices[i] = index < LLVMGetVectorSize(LLVMTypeOf(vector)) ? (int)index : -1;
    }
    return ir_shuffle(ir, vector, NULL, indices, count);
}

LLVMValueRef ir_concatenate(struct ir *ir, const LLVMValueRef *pieces, unsigned count)
{
    if (count == 1)
        return pieces[0];
    LLVMValueRef low = ir_concatenate(ir, pieces, (count + 1) / 2);
    LLVMValueRef high = ir_concatenate(ir, pieces + (count + 1) / 2, count / 2);
    unsigned size = LLVMGetVectorSize(LLVMTypeOf(low));
    unsigned total = size + LLVMGetVectorSize(LLVMTypeOf(high));
    int indices[MOST_LANES] = {0};
    for (unsigned i = 0; i < total; i++)
        indices[i] = (int)i;
    return ir_shuffle(ir, low, count % 2 ? ir_slice(ir, high, 0, 1, size) : high, indices, total);
}

LLVMValueRef ir_offset(struct ir *ir, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(ir->builder, ir->i8, pointer, &bytes, 1, "");
}

LLVMValueRef ir_offset_constant(struct ir *ir, LLVMValueRef pointer, int64_t bytes)
{
    return bytes ? ir_offset(ir, pointer, ir_constant(ir->i64, bytes)) : pointer;
}

LLVMValueRef ir_advance(struct ir *ir, LLVMValueRef value, LLVMValueRef distance)
{
    return ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind)
               ? ir_offset(ir, value, distance)
               : ir_binary(ir, LLVMAdd, value, distance);
}

LLVMValueRef ir_add_offset_of(struct ir *ir, LLVMValueRef sum, LLVMValueRef pointer)
{
    struct bridge_offset offset = {0};
    bridge_offset_of(ir->layout, pointer, &offset);
    for (unsigned i = 0; i < offset.count; i++) {
        LLVMValueRef index =
            LLVMBuildIntCast2(ir->builder, offset.indices[i], LLVMTypeOf(sum), true, "");
        sum = ir_binary(ir, LLVMAdd, sum, ir_binary_constant(ir, LLVMMul, index, offset.scales[i]));
    }
    return ir_binary_constant(ir, LLVMAdd, sum, offset.constant);
}

LLVMValueRef ir_load(struct ir *ir, LLVMTypeRef type, LLVMValueRef address, unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(ir->builder, type, address, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef ir_load_invariant(struct ir *ir, LLVMTypeRef type, LLVMValueRef base, size_t offset)
{
    LLVMValueRef address = ir_offset_constant(ir, base, (int64_t)offset);
    LLVMValueRef load = LLVMBuildLoad2(ir->builder, type, address, "");
    ir_mark(ir, load, "invariant.load");
    return load;
}

LLVMValueRef ir_store(struct ir *ir, LLVMValueRef value, LLVMValueRef address, unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(ir->builder, value, address);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef ir_variable(struct ir *ir, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(ir_here(ir)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return variable;
}

LLVMValueRef ir_add_constant(struct ir *ir, const char *name, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef ir_get(struct ir *ir, LLVMValueRef variable)
{
    return LLVMBuildLoad2(ir->builder, LLVMGetAllocatedType(variable), variable, "");
}

void ir_set(struct ir *ir, LLVMValueRef variable, LLVMValueRef value)
{
    LLVMBuildStore(ir->builder, value, variable);
}

LLVMValueRef ir_call(struct ir *ir, LLVMValueRef function, LLVMValueRef *arguments, unsigned count)
{
    return LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}

LLVMValueRef ir_intrinsic(struct ir *ir, const char *name, LLVMTypeRef *overloads,
                          unsigned overload_count, LLVMValueRef *arguments, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return ir_call(ir, LLVMGetIntrinsicDeclaration(ir->module, id, overloads, overload_count),
                   arguments, count);
}

LLVMValueRef ir_operation(struct ir *ir, const char *name, LLVMValueRef *arguments, unsigned count)
{
    return ir_intrinsic(ir, name, TYPES(LLVMTypeOf(arguments[0])), arguments, count);
}

LLVMValueRef ir_prefetch(struct ir *ir, LLVMValueRef address, unsigned level)
{
    LLVMValueRef read = ir_constant(ir->i32, 0), data = ir_constant(ir->i32, 1);
    return ir_operation(ir, "llvm.prefetch",
                        VALUES(address, read, ir_constant(ir->i32, 4 - level), data));
}

LLVMValueRef ir_copy(struct ir *ir, LLVMValueRef instruction, const LLVMValueRef *operands)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; operands && i < ir_operand_count(instruction); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(ir->builder, copy);
    return copy;
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void ir_branch_likely(struct ir *ir, LLVMValueRef condition, LLVMBasicBlockRef likely,
                      LLVMBasicBlockRef unlikely)
{
    static const char tag[] = "branch_weights";
    LLVMValueRef weights = LLVMMDNodeInContext(
        ir->context, VALUES(LLVMMDStringInContext(ir->context, tag, strlen(tag)),
                            ir_constant(ir->i32, 200), ir_constant(ir->i32, 1)));
    LLVMSetMetadata(LLVMBuildCondBr(ir->builder, condition, likely, unlikely),
                    ir_metadata_kind(ir, "prof"), weights);
}

void ir_mark(const struct ir *ir, LLVMValueRef instruction, const char *name)
{
    LLVMSetMetadata(instruction, ir_metadata_kind(ir, name),
                    LLVMMDNodeInContext(ir->context, NULL, 0));
}

bool ir_is_marked(const struct ir *ir, LLVMValueRef instruction, const char *name)
{
    return LLVMGetMetadata(instruction, ir_metadata_kind(ir, name));
}

void ir_unmark(LLVMValueRef instruction, const char *name)
{
    LLVMContextRef context = LLVMGetValueContext(instruction);
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, name, strlen(name)), NULL);
}

void ir_set_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                      uint64_t value)
{
    LLVMAttributeRef attribute =
        LLVMCreateEnumAttribute(LLVMGetValueContext(function), ir_attribute_kind(name), value);
    if (LLVMIsACallInst(function))
        LLVMAddCallSiteAttribute(function, index, attribute);
    else
        LLVMAddAttributeAtIndex(function, index, attribute);
}

void ir_add_attribute(LLVMValueRef function, const char *name)
{
    ir_set_attribute(function, LLVMAttributeFunctionIndex, name, 0);
}

void ir_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    if (LLVMIsACallInst(function))
        LLVMRemoveCallSiteEnumAttribute(function, index, ir_attribute_kind(name));
    else
        LLVMRemoveEnumAttributeAtIndex(function, index, ir_attribute_kind(name));
}

struct ir_loop ir_loop_begin(struct ir *ir, LLVMValueRef first)
{
    LLVMBasicBlockRef before = ir_here(ir);
    struct ir_loop loop = {.header = ir_new_block(ir, "loop")};
    ir_go_on(ir, loop.header);
    loop.counter = LLVMBuildPhi(ir->builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(loop.counter, &first, &before, 1);
    return loop;
}

void ir_loop_end(struct ir *ir, struct ir_loop loop, int64_t step, LLVMValueRef end)
{
    LLVMValueRef next =
        LLVMBuildNUWAdd(ir->builder, loop.counter, ir_constant(LLVMTypeOf(end), step), "");
    LLVMBasicBlockRef latch = ir_here(ir), after = ir_new_block(ir, "after_loop");
    LLVMAddIncoming(loop.counter, &next, &latch, 1);
    LLVMBuildCondBr(ir->builder, ir_compare(ir, LLVMIntULT, next, end), loop.header, after);
    ir_at_end(ir, after);
}

/* Operands that only fill out a vector or a structure may stay undefined. */
void ir_zero_unset_values(LLVMValueRef function)
{
    FOR_BODY(instruction, function) {
        if (LLVMIsAShuffleVectorInst(instruction))
            continue;
        bool fills = LLVMIsAInsertElementInst(instruction) || LLVMIsAInsertValueInst(instruction);
        FOR_OPERANDS(operand, instruction)
            if (LLVMIsUndef(operand) && !(fills && operand_index == 0 && LLVMIsPoison(operand)))
                LLVMSetOperand(instruction, operand_index, LLVMConstNull(LLVMTypeOf(operand)));
    }
}

void ir_add_to_count(struct ir *ir, LLVMValueRef count, LLVMValueRef amount)
{
    LLVMValueRef old = ir_load(ir, ir->i64, count, sizeof(uint64_t));
    LLVMSetVolatile(old, true);
    LLVMSetVolatile(ir_store(ir, ir_binary(ir, LLVMAdd, old, amount), count, sizeof(uint64_t)),
                    true);
}
