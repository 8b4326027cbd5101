/* A buffer may lie at whatever address the application gave, and a cast pointer anywhere, so no
 * access counts on more alignment than that of its elements. This comes after the optimizer, which
 * would raise it again. */
#include "kernels/compiler/backend/emit/passes.h"

bool limit_alignment(struct kernel *kernel, LLVMValueRef instruction)
{
    struct ir *ir = &kernel->ir;
    if (ir_calls(instruction, "llvm.mem")) {
        ir_remove_attribute(instruction, 1, "align");
        ir_remove_attribute(instruction, 2, "align");
        return true;
    }
    if (!ir_is_plain_access(instruction) || ir_is_marked(ir, instruction, "nontemporal") ||
        ir_space(ir_address(instruction)) == SPACE_PRIVATE)
        return false;
    unsigned element =
        LLVMABIAlignmentOfType(ir->layout, ir_element_type(ir_access_type(instruction)));
    if (LLVMGetAlignment(instruction) <= element)
        return false;
    LLVMSetAlignment(instruction, element);
    return true;
}
