/* Compiled code holds no writable data. Program-scope variables move to one block
 * (ir/globals.h), and local variables move to the thread's local memory. */
#include "kernels/compiler/backend/lower/passes.h"
#include "kernels/compiler/ir/bridge.h"
#include "kernels/compiler/ir/globals.h"

static void initialize(struct kernel *kernel, LLVMValueRef address, LLVMValueRef value)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef bytes = ir_constant(ir->i64, (int64_t)ir_bytes(ir, type));
    if (LLVMIsNull(value) || LLVMIsUndef(value)) {
        LLVMBuildMemSet(ir->builder, address, ir_constant(ir->i8, 0), bytes, 1);
    } else if (!globals_are_referred_to(&kernel->memory.variables, value)) {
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
        if (map_get(&kernel->memory.variables, global))
            initialize(kernel, global, LLVMGetInitializer(global));
    call_constructors(ir);
    LLVMBuildRetVoid(ir->builder);
    return function;
}

static LLVMValueRef address_in(struct kernel *kernel, LLVMValueRef function, LLVMValueRef global,
                               uint64_t offset)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef place = ir_constant(ir->i64, (int64_t)offset);
    ir_before(ir, ir_first(function));
    if (ir_space(global) == SPACE_LOCAL)
        return intrinsic_local_object(ir, place);
    LLVMValueRef address =
        intrinsic_call(ir, INTRINSIC_VARIABLE, LLVMPointerTypeInContext(ir->context, SPACE_GLOBAL),
                       1, VALUES(place));
    return LLVMBuildPointerCast(ir->builder, address, LLVMTypeOf(global), "");
}

static void move(struct kernel *kernel, LLVMValueRef global, struct list users, uint64_t offset)
{
    struct map addresses = {0}; /* function -> the global's address there */
    struct placed_variable *placed = ARENA_NEW(&kernel->arena, struct placed_variable, 1);
    *placed = (struct placed_variable){arena_format(&kernel->arena, "%s", ir_name(global)), offset,
                                       ir_bytes(&kernel->ir, LLVMGlobalGetValueType(global)),
                                       ir_space(global)};
    list_append(&kernel->arena, &kernel->memory.placed_variables, placed);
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

bool lower_variables(struct kernel *kernel)
{
    kernel->memory.local_bytes = kernel->facts.is_ordered ? WEFT_ALIGNMENT : 0;
    FOR_GLOBALS(global, kernel->ir.module) {
        const uint64_t *offset = map_get(&kernel->memory.variables, global);
        if (!offset && ir_space(global) != SPACE_LOCAL)
            continue;
        struct list users = {0};
        bridge_expand_constant_users(global);
        FOR_USERS(user, global)
            if (LLVMIsAInstruction(user))
                list_append(&kernel->arena, &users, user);
        if (users.count && offset) {
            move(kernel, global, users, *offset);
        } else if (users.count) {
            /* No vector of an array then straddles two cache lines. */
            if (ir_bytes(&kernel->ir, LLVMGlobalGetValueType(global)) >= 64)
                kernel->memory.local_bytes = round_up(kernel->memory.local_bytes, 64);
            if (LLVMGetAlignment(global) > kernel->memory.local_alignment)
                kernel->memory.local_alignment = LLVMGetAlignment(global);
            move(kernel, global, users,
                 globals_reserve(kernel->ir.layout, global, &kernel->memory.local_bytes));
        }
    }
    kernel->memory.local_bytes = round_up(kernel->memory.local_bytes, WEFT_ALIGNMENT);
    return kernel->memory.placed_variables.count;
}

bool lower_local_objects(struct kernel *kernel, LLVMValueRef call)
{
    if (!intrinsic_is(call, INTRINSIC_LOCAL_OBJECT))
        return false;
    ir_before(&kernel->ir, call);
    LLVMValueRef memory = kernel_parameter(kernel, PARAMETER_LOCAL_MEMORY);
    ir_replace(call, ir_offset(&kernel->ir, memory, LLVMGetOperand(call, 0)));
    return true;
}
