/* Describes the work-group function to the driver in a weft_code, the object's one export. */
#include "kernels/compiler/backend/emit/passes.h"

#include <stddef.h>

bool export_code(struct kernel *kernel)
{
    enum { PICOSECONDS_PER_CYCLE = 300, FIELDS = sizeof(struct weft_code) / sizeof(uint64_t) };
    struct ir *ir = &kernel->ir;
    unsigned lanes = kernel->facts.round_lanes ? kernel->facts.round_lanes : 1;
    double cycles = 0;
    FOR_EACH(struct region *, region, kernel->plan.regions)
        cycles += region->cycles * lanes;
    union {
        struct weft_code code;
        int64_t words[FIELDS];
    } description = {{
        .local_bytes = kernel->memory.counter_bytes + kernel->memory.local_bytes,
        .arena_bytes = kernel_block_bytes(kernel) + kernel->memory.private_alignment - 1,
        .arena_item_bytes = kernel_suspends_items(kernel)
                                ? kernel_block_bytes(kernel) / kernel->plan.block_width
                                : 0,
        .row_width = kernel->facts.is_flat ? 1 : (kernel->plan.row_width + lanes - 1) / lanes,
        .row_count = kernel->plan.row_count,
        .lane_dimension = kernel->plan.lane_dimension,
        .item_cost = (uint64_t)((cycles < 1e9 ? cycles : 1e9) * PICOSECONDS_PER_CYCLE) + 1,
        .bound_arguments = kernel->facts.bound_arguments,
        .shadows = kernel->memory.shadows,
        .candidates = kernel->plan.candidates,
        .long_shots = kernel->plan.long_shots,
        .has_loops = kernel->facts.has_open_loops,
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
    return true;
}
