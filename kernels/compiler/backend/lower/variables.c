/* Compiled code holds no writable data. Program-scope variables move to one block, laid out alike
 * for all of a program's kernels, and local variables move to the thread's local memory. */
#include "kernels/compiler/backend/state/kernel.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

static bool refers_to_variable(const struct map *variables, LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return map_get(variables, constant);
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (refers_to_variable(variables, LLVMGetOperand(constant, i)))
            return true;
    return false;
}

/* A constant that holds a variable's address must be made at run time too. */
static bool is_variable(const struct map *variables, LLVMValueRef global)
{
    if (LLVMIsDeclaration(global) || ir_space(global) == SPACE_LOCAL ||
        !strncmp(ir_name(global), "llvm.", strlen("llvm.")))
        return false;
    return !LLVMIsGlobalConstant(global) ||
           refers_to_variable(variables, LLVMGetInitializer(global));
}

/* Reserves room for a global in a block of `*bytes`, and returns its offset. */
static uint64_t reserve(LLVMTargetDataRef layout, LLVMValueRef global, uint64_t *bytes)
{
    uint64_t offset = round_up(*bytes, LLVMPreferredAlignmentOfGlobal(layout, global));
    *bytes = offset + LLVMABISizeOfType(layout, LLVMGlobalGetValueType(global));
    return offset;
}

static uint64_t lay_out(struct arena *arena, LLVMModuleRef module, struct map *variables)
{
    uint64_t bytes = 0;
    for (size_t known = SIZE_MAX; known != variables->count;) {
        known = variables->count;
        FOR_GLOBALS(global, module) {
            if (map_get(variables, global) || !is_variable(variables, global))
                continue;
            uint64_t *offset = ARENA_NEW(arena, uint64_t, 1);
            *offset = reserve(LLVMGetModuleDataLayout(module), global, &bytes);
            map_put(arena, variables, global, offset);
        }
    }
    return bytes;
}

uint64_t backend_variable_bytes(LLVMModuleRef module)
{
    struct arena arena = {0};
    uint64_t bytes = lay_out(&arena, module, &(struct map){0});
    arena_finish(&arena);
    return bytes;
}

void collect_variables(struct kernel *kernel)
{
    lay_out(&kernel->arena, kernel->ir.module, &kernel->variables);
}

static void initialize(struct kernel *kernel, LLVMValueRef address, LLVMValueRef value)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef bytes = ir_constant(ir->i64, (int64_t)ir_bytes(ir, type));
    if (LLVMIsNull(value) || LLVMIsUndef(value)) {
        LLVMBuildMemSet(ir->builder, address, ir_constant(ir->i8, 0), bytes, 1);
    } else if (!refers_to_variable(&kernel->variables, value)) {
        LLVMValueRef image = LLVMAddGlobalInAddressSpace(ir->module, type, "image", SPACE_CONSTANT);
        LLVMSetInitializer(image, value);
        LLVMSetGlobalConstant(image, true);
        LLVMBuildMemCpy(ir->builder, address, 1, image, 1, bytes);
    } else if (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value)) {
        for (int i = 0; i < LLVMGetNumOperands(value); i++) {
            LLVMValueRef member =
                LLVMBuildGEP2(ir->builder, type, address,
                              VALUES(ir_constant(ir->i32, 0), ir_constant(ir->i32, i)), "");
            initialize(kernel, member, LLVMGetOperand(value, i));
        }
    } else {
        ir_store(ir, value, address, 1);
    }
}

/* C++ for OpenCL lists them as {priority, function, data}. */
static void call_constructors(struct ir *ir)
{
    LLVMValueRef table = LLVMGetNamedGlobal(ir->module, "llvm.global_ctors");
    LLVMValueRef entries = table ? LLVMGetInitializer(table) : NULL;
    for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++)
        ir_call(ir, LLVMGetOperand(LLVMGetOperand(entries, i), 1), NULL, 0);
}

LLVMValueRef make_initializer(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef function =
        LLVMAddFunction(ir->module, "initialize", LLVMFunctionType(ir->none, NULL, 0, false));
    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    FOR_GLOBALS(global, ir->module)
        if (map_get(&kernel->variables, global))
            initialize(kernel, global, LLVMGetInitializer(global));
    call_constructors(ir);
    LLVMBuildRetVoid(ir->builder);
    return function;
}

static LLVMValueRef call_placeholder(struct ir *ir, const char *name, unsigned space,
                                     LLVMValueRef offset)
{
    LLVMTypeRef type =
        LLVMFunctionType(LLVMPointerTypeInContext(ir->context, space), TYPES(ir->i64), false);
    LLVMValueRef function = LLVMGetOrInsertFunction(ir->module, name, strlen(name), type);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute(ir, "memory", 0));
    ir_add_attribute(ir, function, "nounwind");
    ir_add_attribute(ir, function, "willreturn");
    return ir_call(ir, function, VALUES(offset));
}

LLVMValueRef local_object(struct kernel *kernel, LLVMValueRef offset)
{
    return call_placeholder(&kernel->ir, "__weft_local_object", SPACE_LOCAL, offset);
}

static LLVMValueRef address_in(struct kernel *kernel, LLVMValueRef function, LLVMValueRef global,
                               uint64_t offset)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef place = ir_constant(ir->i64, (int64_t)offset);
    ir_before(ir, ir_first(function));
    if (ir_space(global) == SPACE_LOCAL)
        return local_object(kernel, place);
    LLVMValueRef address = call_placeholder(ir, "__weft_variable", SPACE_GLOBAL, place);
    return LLVMBuildPointerCast(ir->builder, address, LLVMTypeOf(global), "");
}

static bool is_used_by_code(LLVMValueRef global)
{
    bridge_expand_constant_users(global);
    FOR_USERS(user, global)
        if (LLVMIsAInstruction(user))
            return true;
    return false;
}

static void move(struct kernel *kernel, LLVMValueRef global, uint64_t offset)
{
    struct list users = {0};
    struct map addresses = {0}; /* function -> the global's address there */
    note_checked_variable(kernel, global, offset);
    FOR_USERS(user, global)
        if (LLVMIsAInstruction(user))
            list_append(&kernel->arena, &users, user);
    FOR_EACH(LLVMValueRef, user, users) {
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        if (!map_get(&addresses, function))
            map_put(&kernel->arena, &addresses, function,
                    address_in(kernel, function, global, offset));
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == global)
                LLVMSetOperand(user, i, map_get(&addresses, function));
    }
}

void lower_variables(struct kernel *kernel)
{
    LLVMValueRef scratch = LLVMGetNamedFunction(kernel->ir.module, "__weft_group_scratch");
    kernel->is_ordered = scratch && LLVMGetFirstUse(scratch);
    kernel->local_bytes = kernel->is_ordered ? WEFT_ALIGNMENT : 0;
    kernel->local_alignment = WEFT_ALIGNMENT;
    FOR_GLOBALS(global, kernel->ir.module) {
        const uint64_t *offset = map_get(&kernel->variables, global);
        if (offset && is_used_by_code(global)) {
            move(kernel, global, *offset);
        } else if (ir_space(global) == SPACE_LOCAL && is_used_by_code(global)) {
            /* No vector of an array then straddles two cache lines. */
            if (ir_bytes(&kernel->ir, LLVMGlobalGetValueType(global)) >= 64)
                kernel->local_bytes = round_up(kernel->local_bytes, 64);
            if (LLVMGetAlignment(global) > kernel->local_alignment)
                kernel->local_alignment = LLVMGetAlignment(global);
            move(kernel, global, reserve(kernel->ir.layout, global, &kernel->local_bytes));
        }
    }
    kernel->local_bytes = round_up(kernel->local_bytes, WEFT_ALIGNMENT);
}

void lower_local_objects(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    FOR_BODY(call, kernel->item) {
        if (!ir_calls(call, "__weft_local_object"))
            continue;
        ir_before(ir, call);
        LLVMValueRef memory = kernel_parameter(kernel, PARAMETER_LOCAL_MEMORY);
        ir_replace(call, ir_offset(ir, memory, LLVMGetOperand(call, 0)));
    }
}
