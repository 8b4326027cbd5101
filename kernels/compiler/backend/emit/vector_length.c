/* Tells LLVM's code generator how long the machine's scalable registers are. It then keeps vectors
 * of a fixed size in them, where it would otherwise use only their first 128 bits. */
#include "kernels/compiler/backend/emit/passes.h"

bool fix_vector_length(struct kernel *kernel)
{
    uint64_t scale = kernel->target->scalable_bits / LEAST_VECTOR_BITS;
    if (!scale)
        return false;
    /* The least and the greatest scale share one number. */
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (!LLVMIsDeclaration(function))
            ir_set_attribute(function, LLVMAttributeFunctionIndex, "vscale_range",
                             scale << 32 | scale);
    return true;
}
