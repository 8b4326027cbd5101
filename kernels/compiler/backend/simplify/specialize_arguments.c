/* Compiles in the small integer arguments that shape the code: a stride between work-items, a
 * divisor of their ids, or a loop's length. The driver offers their values at a kernel's first
 * launch, and has a general version made if one that was taken ever changes. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

enum { MOST_DEPTH = 5 };

static bool shapes_code(const struct shapes *shapes, LLVMValueRef value, unsigned depth)
{
    bool is_uniform = shape_is_uniform(shape_of(shapes, value));
    FOR_USERS(user, value) {
        LLVMOpcode opcode = ir_opcode(user);
        if (opcode == LLVMBr && node_is_exit(flow_node(shapes->flow, user)))
            return true;
        bool scales = opcode == LLVMMul || opcode == LLVMShl || ir_is_division(user);
        if (scales && is_uniform && !shape_is_uniform(shape_of(shapes, user)))
            return true;
        bool passes_on = ir_is_kind(LLVMTypeOf(user), LLVMIntegerTypeKind) &&
                         !LLVMIsAPHINode(user) && !bridge_reads_memory(user);
        if (passes_on && depth < MOST_DEPTH && shapes_code(shapes, user, depth + 1))
            return true;
    }
    return false;
}

/* The index of the offered argument that an instruction loads, or -1. */
static int offered_argument(const struct kernel *kernel, LLVMValueRef load)
{
    int index = loaded_argument(kernel, load, 1 << WEFT_ARGUMENT_VALUE);
    bool is_offered =
        index >= 0 && index < MOST_BOUND_ARGUMENTS && kernel->request->arguments[index].is_constant;
    return is_offered && LLVMTypeOf(load) == kernel->ir.i32 ? index : -1;
}

bool specialize_arguments(struct kernel *kernel)
{
    struct list loads = {0};
    FOR_INSTRUCTIONS(load, LLVMGetEntryBasicBlock(kernel->item))
        if (offered_argument(kernel, load) >= 0)
            list_append(&kernel->arena, &loads, load);
    if (!loads.count)
        return false;
    const struct shapes *shapes = shapes_of_group(kernel, flow_build(kernel, kernel->item));
    FOR_EACH(LLVMValueRef, load, loads) {
        int index = offered_argument(kernel, load);
        if (!shapes_code(shapes, load, 0))
            continue;
        kernel->facts.bound_arguments |= UINT64_C(1) << index;
        ir_replace(load, ir_constant(kernel->ir.i32, kernel->request->arguments[index].constant));
    }
    return kernel->facts.bound_arguments;
}
