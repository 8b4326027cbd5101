/* Describes the work-group function to the driver in a weft_code, the object's one export. */
#include "kernels/compiler/backend/state/kernel.h"

#include <stddef.h>

void export_code(struct kernel *kernel)
{
    enum { PICOSECONDS_PER_CYCLE = 300, FIELDS = sizeof(struct weft_code) / sizeof(uint64_t) };
    struct ir *ir = &kernel->ir;
    double cycles = 0;
    bool has_rival = false;
    FOR_EACH(struct region *, region, kernel->regions) {
        cycles += region->rival == VECTOR_RIVAL ? region->scalar_cycles : region->cycles;
        has_rival |= region->rival != NO_RIVAL;
    }
    union {
        struct weft_code code;
        int64_t words[FIELDS];
    } description = {{
        .local_bytes = kernel->tally_bytes + kernel->local_bytes,
        .arena_bytes = kernel_block_bytes(kernel) + kernel->private_alignment - 1,
        .arena_item_bytes =
            kernel_suspends_items(kernel) ? kernel_block_bytes(kernel) / kernel->block_width : 0,
        .row_width = kernel->is_flat ? 1 : kernel->row_width,
        .row_count = kernel->row_count,
        .lane_dimension = kernel->lane_dimension,
        .item_cost = (uint64_t)((cycles < 1e9 ? cycles : 1e9) * PICOSECONDS_PER_CYCLE) + 1,
        .bound_arguments = kernel->bound_arguments,
        .shadow_granule = kernel->shadow_granule,
        .has_rival = has_rival,
        .challenger_width = kernel->challenger_width,
        .has_loops = kernel->has_open_loops,
    }};
    LLVMValueRef fields[FIELDS];
    for (unsigned i = 0; i < FIELDS; i++)
        fields[i] = ir_constant(ir->i64, description.words[i]);
    fields[offsetof(struct weft_code, run) / sizeof(uint64_t)] = kernel->work_group;
    LLVMValueRef value = LLVMConstStructInContext(ir->context, fields, FIELDS, false);
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(value), WEFT_CODE_SYMBOL);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    FOR_FUNCTIONS(function, ir->module)
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
}
