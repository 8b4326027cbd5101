/* Shows a debugger the variables of a kernel that was built with -g and -cl-opt-disable.
 *
 * Each variable stays in memory, which is the arena for a private one. A mark, a call that takes
 * its address, carries its description through the other passes. In the end each mark stores the
 * address in a stack slot, through which the debugger finds the running work-item's copy. */
#include "kernels/compiler/backend/debug/passes.h"
#include "kernels/compiler/ir/debug_bridge.h"

#include <llvm-c/DebugInfo.h>

#define DESCRIPTION_METADATA "weft.description"

static LLVMValueRef mark(struct kernel *kernel, struct bridge_variable variable)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef call = intrinsic_call(ir, INTRINSIC_MARK, ir->none, 0, VALUES(variable.address));
    LLVMSetMetadata(call, ir_metadata_kind(ir, DESCRIPTION_METADATA),
                    LLVMMetadataAsValue(ir->context, variable.description));
    LLVMInstructionSetDebugLoc(call, variable.location);
    return call;
}

/* No pass may then keep a copy in a register, which a debugger's assignment would miss. */
static void make_accesses_volatile(LLVMValueRef address)
{
    FOR_USERS(user, address)
        if (ir_is_plain_access(user) && ir_address(user) == address)
            LLVMSetVolatile(user, true);
}

static void mark_private_variables(struct kernel *kernel, LLVMValueRef function)
{
    FOR_BODY(instruction, function) {
        /* A new mark takes over the declarations that are left. */
        LLVMValueRef place = instruction;
        for (struct bridge_variable variable; bridge_take_declaration(place, &variable);) {
            if (LLVMIsAConstant(variable.address))
                continue;
            make_accesses_volatile(variable.address);
            ir_before(&kernel->ir, place);
            place = mark(kernel, variable);
        }
    }
}

static void mark_in_kernel(struct kernel *kernel, LLVMValueRef address, LLVMMetadataRef description)
{
    if (description)
        mark(kernel, (struct bridge_variable){address, description,
                                              kernel_location(kernel, kernel->subprogram)});
}

/* Local and program-scope variables will have no symbols, so they pose as the kernel's own. */
static void mark_globals(struct kernel *kernel)
{
    LLVMValueRef start = ir_first(kernel->source_function);
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    ir_before(&kernel->ir, start);
    FOR_GLOBALS(global, kernel->ir.module)
        if (LLVMGetFirstUse(global) &&
            (ir_space(global) == SPACE_LOCAL || map_get(&kernel->memory.variables, global)))
            mark_in_kernel(kernel, global, bridge_describe_as_local(global, kernel->subprogram));
}

bool mark_variables(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    if (!kernel->subprogram || !kernel_has_flag(kernel, WEFT_VARIANT_DEBUG) ||
        !kernel_has_flag(kernel, WEFT_VARIANT_UNOPTIMIZED) ||
        kernel_has_flag(kernel, WEFT_VARIANT_CHECKED) || kernel->facts.uses_sub_groups)
        return false;
    FOR_FUNCTIONS(function, ir->module)
        mark_private_variables(kernel, function);
    mark_globals(kernel);
    kernel->facts.shows_variables = true;
    return true;
}

static void mark_global_id(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    ir_before(ir, ir_first(kernel->item));
    ir_locate(ir, NULL);
    LLVMValueRef ids = LLVMBuildAlloca(ir->builder, LLVMArrayType2(ir->i64, 3), "");
    for (unsigned d = 0; d < 3; d++)
        ir_store(ir, ir_resize(ir, kernel_parameter(kernel, PARAMETER_GLOBAL_ID + d), ir->i64),
                 ir_offset_constant(ir, ids, d * (int64_t)sizeof(uint64_t)), sizeof(uint64_t));
    mark_in_kernel(kernel, ids, bridge_describe_ids(ir->module, "__global_id", kernel->subprogram));
}

static bool marks_entry_value(const struct kernel *kernel, LLVMValueRef call)
{
    return intrinsic_is(call, INTRINSIC_MARK) && LLVMIsAInstruction(LLVMGetOperand(call, 0)) &&
           LLVMGetInstructionParent(LLVMGetOperand(call, 0)) ==
               LLVMGetEntryBasicBlock(kernel->item);
}

/* Other work-items use the slots while one waits at a barrier, so it must fill them again. */
bool repeat_marks(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    if (!kernel->facts.shows_variables)
        return false;
    mark_global_id(kernel);
    struct list marks = {0}, reached = {0};
    FOR_BODY(call, kernel->item)
        if (marks_entry_value(kernel, call))
            list_append(&kernel->arena, &marks, call);
    /* A mark moves up to its address, which then comes before every barrier that needs it. */
    FOR_EACH(LLVMValueRef, call, marks) {
        ir_after(ir, LLVMGetOperand(call, 0));
        ir_locate(ir, call);
        ir_copy(ir, call, NULL);
        LLVMInstructionEraseFromParent(call);
    }
    FOR_BODY(call, kernel->item) {
        if (marks_entry_value(kernel, call))
            list_append(&kernel->arena, &reached, call);
        if (!intrinsic_is(call, INTRINSIC_BARRIER))
            continue;
        ir_after(ir, call);
        FOR_EACH(LLVMValueRef, earlier, reached) {
            ir_locate(ir, earlier);
            ir_copy(ir, earlier, NULL);
        }
    }
    return true;
}

/* `slots` has a map for each description, from the locations of its inlined copies. */
static void declare(struct kernel *kernel, LLVMValueRef call, struct map *slots)
{
    struct ir *ir = &kernel->ir;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
    LLVMMetadataRef description =
        LLVMValueAsMetadata(LLVMGetMetadata(call, ir_metadata_kind(ir, DESCRIPTION_METADATA)));
    struct map *copies = map_ensure(&kernel->arena, slots, description, sizeof *copies);
    ir_before(ir, call);
    ir_locate(ir, NULL);
    if (!map_get(copies, location)) {
        LLVMValueRef slot = ir_variable(ir, ir->pointer);
        map_put(&kernel->arena, copies, location, slot);
        bridge_declare_indirectly(call, (struct bridge_variable){slot, description, location});
    }
    ir_set(ir, map_get(copies, location), LLVMGetOperand(call, 0));
}

bool declare_variables(struct kernel *kernel)
{
    LLVMValueRef function = intrinsic_find(kernel->ir.module, INTRINSIC_MARK);
    if (!function)
        return false;
    struct map slots = {0};
    FOR_USERS(call, function) {
        declare(kernel, call, &slots);
        LLVMInstructionEraseFromParent(call);
    }
    return true;
}
