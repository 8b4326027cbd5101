/* Blocks that kernels enqueue. For each, Clang makes a kernel that takes the address of the block's
 * literal, which holds its captured values, and passes both to a builtin:
 *
 *     __enqueue_kernel_basic(queue, flags, range, kernel, literal)
 *
 * In an executable that operand is a number, and the driver launches a kernel that takes the
 * literal by value. So a block may enqueue itself without any recursion. */
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

static bool takes_block(LLVMValueRef function)
{
    const char *name = ir_name(function);
    return LLVMIsDeclaration(function) &&
           (!strncmp(name, "__enqueue_kernel_", strlen("__enqueue_kernel_")) ||
            !strncmp(name, "__get_kernel_", strlen("__get_kernel_")));
}

static LLVMValueRef only_object(LLVMValueRef value)
{
    LLVMValueRef objects[BRIDGE_MOST];
    return ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind) &&
                   bridge_underlying_objects(value, objects) == 1
               ? objects[0]
               : NULL;
}

/* Returns a call's block kernel and its place among the operands, or NULL. */
static LLVMValueRef find_kernel(LLVMValueRef call, unsigned *operand)
{
    for (*operand = 0; LLVMIsACallInst(call) && *operand + 1 < ir_operand_count(call); ++*operand) {
        LLVMValueRef kernel = LLVMIsAFunction(only_object(LLVMGetOperand(call, *operand)));
        if (kernel && !LLVMIsDeclaration(kernel) && LLVMCountParams(kernel))
            return kernel;
    }
    return NULL;
}

static void hide_kernels(LLVMValueRef builtin)
{
    FOR_USERS(call, builtin) {
        LLVMValueRef kernel = find_kernel(call, &(unsigned){0});
        if (!kernel)
            continue;
        LLVMSetFunctionCallConv(kernel, LLVMSPIRFUNCCallConv);
        LLVMSetLinkage(kernel, LLVMInternalLinkage);
    }
}

/* A literal also holds its function's address, which nothing reads: blocks are called directly. */
static void clear_address(LLVMValueRef function)
{
    FOR_USERS(cast, function)
        if (LLVMIsAConstantExpr(cast) && LLVMGetConstOpcode(cast) == LLVMAddrSpaceCast)
            LLVMReplaceAllUsesWith(cast, LLVMConstNull(LLVMTypeOf(cast)));
}

void blocks_hide(LLVMModuleRef module)
{
    FOR_FUNCTIONS(function, module)
        if (strstr(ir_name(function), "_block_invoke") &&
            LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv)
            clear_address(function);
    FOR_FUNCTIONS(function, module)
        if (takes_block(function))
            hide_kernels(function);
}

static LLVMValueRef bits_of(struct ir *ir, LLVMValueRef handle)
{
    static const char name[] = "__handle_bits";
    LLVMTypeRef type = LLVMFunctionType(ir->i64, TYPES(LLVMTypeOf(handle)), false);
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    return LLVMBuildCall2(ir->builder, type,
                          function ? function : LLVMAddFunction(ir->module, name, type),
                          VALUES(handle), "");
}

static void compare_bits(struct ir *ir, LLVMValueRef comparison)
{
    if (!LLVMIsAICmpInst(comparison) ||
        !ir_is_kind(LLVMTypeOf(LLVMGetOperand(comparison, 0)), LLVMTargetExtTypeKind))
        return;
    ir_before(ir, comparison);
    LLVMValueRef left = bits_of(ir, LLVMGetOperand(comparison, 0));
    LLVMValueRef right = bits_of(ir, LLVMGetOperand(comparison, 1));
    ir_replace(comparison, ir_compare(ir, LLVMGetICmpPredicate(comparison), left, right));
}

void blocks_mend_comparisons(LLVMModuleRef module)
{
    struct ir ir;
    ir_init(&ir, module);
    FOR_MODULE(instruction, module)
        compare_bits(&ir, instruction);
    ir_finish(&ir);
}

/* The new kernel takes over the old one's name. */
static LLVMValueRef wrap(struct job *job, struct ir *ir, LLVMValueRef kernel, LLVMValueRef literal)
{
    LLVMTypeRef captured = LLVMIsAAllocaInst(literal) ? LLVMGetAllocatedType(literal)
                                                      : LLVMGlobalGetValueType(literal);
    unsigned count = LLVMCountParams(kernel);
    LLVMTypeRef *types = ARENA_NEW(&job->arena, LLVMTypeRef, count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(kernel), types);
    LLVMTypeRef address = types[0];
    types[0] = ir->pointer;
    const char *name =
        arena_format(&job->arena, "%s", *ir_name(kernel) ? ir_name(kernel) : "block");
    LLVMSetValueName2(kernel, "", 0);
    LLVMValueRef wrapper =
        LLVMAddFunction(ir->module, name, LLVMFunctionType(ir->none, types, count, false));
    LLVMAddAttributeAtIndex(
        wrapper, 1,
        LLVMCreateTypeAttribute(ir->context, ir_attribute_kind("byval"),
                                LLVMArrayType2(ir->i8, ir_bytes(ir, captured))));
    unsigned alignment = LLVMGetAlignment(literal);
    ir_set_attribute(wrapper, 1, "align", alignment > 8 ? alignment : 8);

    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, wrapper, ""));
    LLVMValueRef *arguments = ARENA_NEW(&job->arena, LLVMValueRef, count);
    LLVMGetParams(wrapper, arguments);
    arguments[0] = LLVMBuildPointerCast(ir->builder, arguments[0], address, "");
    LLVMSetInstructionCallConv(ir_call(ir, kernel, arguments, count), LLVMSPIRFUNCCallConv);
    LLVMBuildRetVoid(ir->builder);
    return wrapper;
}

struct numbering {
    struct list blocks;
    struct map numbers; /* Clang's kernel -> a constant */
};

static void number_block(struct job *job, struct ir *ir, struct numbering *known, LLVMValueRef call)
{
    unsigned operand = 0;
    LLVMValueRef kernel = find_kernel(call, &operand);
    LLVMValueRef literal = kernel ? only_object(LLVMGetOperand(call, operand + 1)) : NULL;
    if (!LLVMIsAAllocaInst(literal) && !LLVMIsAGlobalVariable(literal))
        return;
    if (!map_get(&known->numbers, kernel)) {
        map_put(&job->arena, &known->numbers, kernel, ir_constant(ir->i64, known->blocks.count));
        list_append(&job->arena, &known->blocks, wrap(job, ir, kernel, literal));
    }
    LLVMValueRef address = LLVMGetOperand(call, operand);
    LLVMSetOperand(call, operand,
                   LLVMConstIntToPtr(map_get(&known->numbers, kernel), LLVMTypeOf(address)));
    while (LLVMIsACastInst(address) && !LLVMGetFirstUse(address)) {
        LLVMValueRef cast = address;
        address = LLVMGetOperand(cast, 0);
        LLVMInstructionEraseFromParent(cast);
    }
}

struct list blocks_number(struct job *job, LLVMModuleRef module)
{
    struct numbering known = {0};
    struct ir ir;
    ir_init(&ir, module);
    FOR_FUNCTIONS(function, module)
        if (takes_block(function))
            FOR_USERS(call, function)
                number_block(job, &ir, &known, call);
    ir_finish(&ir);
    return known.blocks;
}
