/* Makes the work-group function: a loop over groups, a state machine over regions, and in each
 * region loops over the tiles of the group. */
#include "kernels/compiler/backend/emit/counters.h"
#include "kernels/compiler/backend/emit/passes.h"
#include "weft/check.h"

#include <stddef.h>

struct item_loops {
    struct kernel *kernel;
    LLVMValueRef values[PARAMETER_COUNT]; /* what the regions are called with */
    LLVMValueRef sizes[3];                /* of the group, as the item loops see it */
    LLVMValueRef first_ids[3];            /* the global ids of its first work-item */
    LLVMValueRef arena;
    unsigned along; /* the dimension of the columns, in the region that is being run */
    LLVMValueRef bailed_out_items; /* a variable */
};

#define RANGE(loops, field, dimension)                                                             \
    kernel_range_field((loops)->kernel, (loops)->values[PARAMETER_RANGE],                          \
                       offsetof(struct weft_range, field), dimension)

/* Without barriers, each tile is done with its private memory before the next one starts. */
static void locate_private_memory(struct item_loops *loops, LLVMValueRef ids[3])
{
    struct kernel *kernel = loops->kernel;
    struct ir *ir = &kernel->ir;
    unsigned along = kernel->plan.lane_dimension, across = 1 - along;
    LLVMValueRef item = ir_constant(ir->i32, 0);
    if (kernel_suspends_items(kernel)) {
        LLVMValueRef padded =
            ir_binary_constant(ir, LLVMAdd, loops->sizes[along], kernel->plan.row_width - 1);
        padded = ir_binary_constant(ir, LLVMAnd, padded, -(int64_t)kernel->plan.row_width);
        LLVMValueRef plane = ir_binary(ir, LLVMMul, ids[2], loops->sizes[across]);
        LLVMValueRef row = ir_binary(ir, LLVMAdd, plane, ids[across]);
        item = ir_binary(ir, LLVMAdd, ir_binary(ir, LLVMMul, row, padded), ids[along]);
    }
    LLVMValueRef block = ir_binary_constant(ir, LLVMUDiv, item, kernel->plan.block_width);
    loops->values[PARAMETER_ARENA] =
        ir_offset(ir, loops->arena,
                  ir_binary_constant(ir, LLVMMul, ir_resize(ir, block, ir->i64),
                                     (int64_t)kernel_block_bytes(kernel)));
    loops->values[PARAMETER_LANE] =
        ir_binary_constant(ir, LLVMURem, item, kernel->plan.block_width);
}

static LLVMValueRef call_at(struct item_loops *loops, LLVMValueRef function, LLVMValueRef column,
                            LLVMValueRef row, LLVMValueRef plane)
{
    struct kernel *kernel = loops->kernel;
    struct ir *ir = &kernel->ir;
    unsigned along = loops->along;
    LLVMValueRef ids[3] = {along ? row : column, along ? column : row, plane};
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef first = loops->first_ids[d];
        loops->values[PARAMETER_LOCAL_ID + d] = ids[d];
        loops->values[PARAMETER_GLOBAL_ID + d] =
            !kernel_counts_global_id(kernel, d)
                ? first
                : LLVMBuildNUWAdd(ir->builder, first, ir_resize(ir, ids[d], LLVMTypeOf(first)), "");
    }
    loops->values[PARAMETER_REMAINING] = ir_binary(ir, LLVMSub, loops->sizes[along], column);
    locate_private_memory(loops, ids);
    ir_add_attribute(function, "alwaysinline");
    return ir_call(ir, function, loops->values, PARAMETER_COUNT);
}

/* A loop that folds away when it has one round. */
static struct ir_loop begin_ids(struct ir *ir, LLVMValueRef first, int64_t step, LLVMValueRef end)
{
    int64_t start, stop;
    if (ir_is_constant(first, &start) && ir_is_constant(end, &stop) && stop - start <= step)
        return (struct ir_loop){.counter = first};
    return ir_loop_begin(ir, first);
}

static void end_ids(struct ir *ir, struct ir_loop loop, int64_t step, LLVMValueRef end)
{
    if (loop.header)
        ir_loop_end(ir, loop, step, end);
}

static LLVMValueRef clipped_end(struct ir *ir, LLVMValueRef first, unsigned count,
                                LLVMValueRef size)
{
    return ir_operation(ir, "llvm.umin",
                        VALUES(ir_binary_constant(ir, LLVMAdd, first, count), size));
}

static void run_tile_masked(struct item_loops *loops, const struct region *region,
                            LLVMValueRef column, LLVMValueRef row, LLVMValueRef plane)
{
    struct ir *ir = &loops->kernel->ir;
    unsigned along = loops->along;
    struct tile extent = tile_extent(region->tile);
    LLVMValueRef row_end = clipped_end(ir, row, extent.rows, loops->sizes[1 - along]);
    LLVMValueRef column_end = clipped_end(ir, column, extent.columns, loops->sizes[along]);
    struct ir_loop rows = extent.rows > 1 ? ir_loop_begin(ir, row) : (struct ir_loop){row, NULL};
    struct ir_loop columns =
        extent.columns > extent.lanes ? ir_loop_begin(ir, column) : (struct ir_loop){column, NULL};
    call_at(loops, region->masked, columns.counter, rows.counter, plane);
    end_ids(ir, columns, extent.lanes, column_end);
    end_ids(ir, rows, 1, row_end);
}

static LLVMValueRef fits(struct ir *ir, LLVMValueRef first, unsigned count, LLVMValueRef size)
{
    int64_t known;
    if (count == 1 || (ir_is_constant(size, &known) && known % count == 0))
        return ir_constant(ir->i1, true);
    return ir_compare(ir, LLVMIntULE, ir_binary_constant(ir, LLVMAdd, first, count), size);
}

static LLVMValueRef new_count(struct ir *ir)
{
    LLVMValueRef count = ir_variable(ir, ir->i64);
    ir_set(ir, count, ir_constant(ir->i64, 0));
    return count;
}

static void run_tile(struct item_loops *loops, const struct region *region, LLVMValueRef column,
                     LLVMValueRef row, LLVMValueRef plane)
{
    struct ir *ir = &loops->kernel->ir;
    if (!region->fast || !region->masked) {
        LLVMValueRef only = region->fast ? region->fast : region->masked;
        call_at(loops, only ? only : region->scalar, column, row, plane);
        return;
    }
    unsigned along = loops->along;
    struct tile extent = tile_extent(region->tile);
    LLVMBasicBlockRef fast = ir_new_block(ir, "fast"), masked = ir_new_block(ir, "masked");
    LLVMBasicBlockRef done = ir_new_block(ir, "tile_done");
    ir_branch_likely(ir,
                     ir_both(ir, fits(ir, column, extent.columns, loops->sizes[along]),
                             fits(ir, row, extent.rows, loops->sizes[1 - along])),
                     fast, masked);
    ir_at_end(ir, fast);
    LLVMBasicBlockRef bailed_out = ir_new_block(ir, "bailed_out");
    ir_branch_likely(ir, call_at(loops, region->fast, column, row, plane), done, bailed_out);
    ir_at_end(ir, bailed_out);
    if (region->bails_out)
        ir_add_to_count(ir, loops->bailed_out_items,
                        ir_constant(ir->i64, tile_width(region->tile)));
    ir_go_on(ir, masked);
    run_tile_masked(loops, region, column, row, plane);
    ir_go_on(ir, done);
}

static void run_tiles(struct item_loops *loops, const struct region *region)
{
    struct ir *ir = &loops->kernel->ir;
    LLVMValueRef zero = ir_constant(ir->i32, 0);
    unsigned along = loops->along;
    struct tile extent = tile_extent(region->tile);
    struct ir_loop planes = begin_ids(ir, zero, 1, loops->sizes[2]);
    struct ir_loop rows = begin_ids(ir, zero, extent.rows, loops->sizes[1 - along]);
    struct ir_loop columns = begin_ids(ir, zero, extent.columns, loops->sizes[along]);
    run_tile(loops, region, columns.counter, rows.counter, planes.counter);
    end_ids(ir, columns, extent.columns, loops->sizes[along]);
    end_ids(ir, rows, extent.rows, loops->sizes[1 - along]);
    end_ids(ir, planes, 1, loops->sizes[2]);
}

static void run_until_finished(struct item_loops *loops, const struct region *region)
{
    struct ir *ir = &loops->kernel->ir;
    LLVMValueRef next = loops->values[PARAMETER_NEXT_TURN];
    LLVMBasicBlockRef again = ir_new_block(ir, "turn"), done = ir_new_block(ir, "all_finished");
    ir_set(ir, next, ir_constant(ir->i32, 0));
    ir_go_on(ir, again);
    loops->values[PARAMETER_TURN] = ir_get(ir, next);
    ir_set(ir, next, ir_constant(ir->i32, TURN_FINISHED));
    run_tiles(loops, region);
    ir_branch_likely(ir, ir_compare_constant(ir, LLVMIntEQ, ir_get(ir, next), TURN_FINISHED), done,
                     again);
    ir_at_end(ir, done);
}

static void run_region(struct item_loops *loops, const struct region *region)
{
    LLVMValueRef zero = ir_constant(loops->kernel->ir.i32, 0);
    loops->values[PARAMETER_TURN] = zero;
    loops->along = region->tile.dimension;
    if (region->scalar_reason == SCALAR_UNIFORM)
        call_at(loops, region->scalar, zero, zero, zero);
    else if (region->yields)
        run_until_finished(loops, region);
    else
        run_tiles(loops, region);
}

/* Ends a region of checked code. It leaves for `done`, unless that is NULL, if the group must stop.
 */
static void synchronize_checks(struct kernel *kernel, const LLVMValueRef *parameters,
                               LLVMBasicBlockRef done)
{
    struct ir *ir = &kernel->ir;
    if (!kernel->facts.checks_groups)
        return;
    LLVMValueRef arguments[5] = {ir_load_invariant(ir, ir->pointer, parameters[PARAMETER_CONTEXT],
                                                   offsetof(struct weft_context, check))};
    for (unsigned d = 0; d < 3; d++)
        arguments[1 + d] = ir_resize(ir, parameters[PARAMETER_GROUP_ID + d], ir->i64);
    arguments[4] = kernel->barrier_places;
    LLVMSetLinkage(arguments[4], LLVMPrivateLinkage);
    LLVMValueRef goes_on = LLVMBuildCall2(
        ir->builder,
        LLVMFunctionType(ir->i32, TYPES(ir->pointer, ir->i64, ir->i64, ir->i64, ir->pointer),
                         false),
        ir_load_invariant(ir, ir->pointer, arguments[0], offsetof(struct weft_check, synchronize)),
        arguments, COUNT_OF(arguments), "");
    if (!done)
        return;
    LLVMBasicBlockRef onward = ir_new_block(ir, "synchronized");
    ir_branch_likely(ir, ir_compare_constant(ir, LLVMIntNE, goes_on, 0), onward, done);
    ir_at_end(ir, onward);
}

/* The barriers at which a region can end, as cases of `dispatch`. */
static void add_successors(struct item_loops *loops, const struct region *region,
                           LLVMValueRef dispatch, LLVMBasicBlockRef *starts)
{
    struct kernel *kernel = loops->kernel;
    bool *reached = ARENA_NEW(&kernel->arena, bool, kernel->facts.barrier_count + 1), any = false;
    FOR_USERS(store, LLVMGetParam(region->scalar, PARAMETER_STATE_OUT)) {
        int64_t number;
        if (LLVMIsAStoreInst(store) && ir_is_constant(LLVMGetOperand(store, 0), &number))
            reached[number] = true;
        else
            any |= LLVMIsAStoreInst(store) != NULL;
    }
    for (unsigned number = 1; number <= kernel->facts.barrier_count; number++)
        if (any || reached[number])
            LLVMAddCase(dispatch, ir_constant(kernel->ir.i32, number),
                        starts[kernel->plan.regions.count > 1 ? number : 0]);
}

static void run_regions(struct item_loops *loops)
{
    struct kernel *kernel = loops->kernel;
    struct ir *ir = &kernel->ir;
    LLVMValueRef in = loops->values[PARAMETER_STATE_IN], out = loops->values[PARAMETER_STATE_OUT];
    LLVMBasicBlockRef *starts =
        ARENA_NEW(&kernel->arena, LLVMBasicBlockRef, kernel->plan.regions.count);
    for (unsigned i = 0; i < kernel->plan.regions.count; i++)
        starts[i] = ir_new_block(ir, "region");
    LLVMBasicBlockRef done = ir_new_block(ir, "group_done");
    LLVMValueRef zero = ir_constant(ir->i32, 0);
    LLVMBuildStore(ir->builder, zero, in);
    LLVMBuildBr(ir->builder, starts[0]);
    FOR_EACH(struct region *, region, kernel->plan.regions) {
        ir_at_end(ir, starts[region_index]);
        loops->values[PARAMETER_RESUME] = LLVMBuildLoad2(ir->builder, ir->i32, in, "");
        LLVMBuildStore(ir->builder, zero, out);
        run_region(loops, region);
        synchronize_checks(kernel, loops->values, done);
        LLVMBuildMemCpy(ir->builder, in, WEFT_ALIGNMENT, out, WEFT_ALIGNMENT,
                        ir_constant(ir->i64, (int64_t)kernel->memory.state_bytes));
        LLVMValueRef next = LLVMBuildLoad2(ir->builder, ir->i32, out, "");
        add_successors(loops, region, LLVMBuildSwitch(ir->builder, next, done, 2), starts);
    }
    ir_at_end(ir, done);
}

static void enter_group(struct item_loops *loops, LLVMValueRef group_ids[3])
{
    struct kernel *kernel = loops->kernel;
    struct ir *ir = &kernel->ir;
    for (unsigned d = 0; d < 3; d++) {
        unsigned known = kernel->request->variant.local_size[d];
        LLVMValueRef size = known ? ir_constant(ir->i64, known) : RANGE(loops, local_size, d);
        LLVMValueRef first = ir_binary(ir, LLVMMul, group_ids[d], size);
        if (!known) {
            LLVMValueRef left = ir_binary(ir, LLVMSub, RANGE(loops, global_size, d), first);
            size = ir_operation(ir, "llvm.umin", VALUES(size, left));
        }
        first = ir_binary(ir, LLVMAdd, first, RANGE(loops, offset, d));
        loops->first_ids[d] = ir_resize(ir, first, kernel_id_type(kernel));
        loops->values[PARAMETER_GROUP_ID + d] = ir_resize(ir, group_ids[d], kernel_id_type(kernel));
        loops->values[PARAMETER_LOCAL_SIZE + d] = loops->sizes[d] = ir_resize(ir, size, ir->i32);
    }
    for (unsigned d = 1; d < 3 && kernel->facts.is_flat; d++) {
        loops->sizes[0] = ir_binary(ir, LLVMMul, loops->sizes[0], loops->sizes[d]);
        loops->sizes[d] = ir_constant(ir->i32, 1);
    }
    if (kernel->facts.round_lanes)
        loops->sizes[0] =
            ir_binary_constant(ir, LLVMMul, loops->sizes[0], kernel->facts.round_lanes);
}

static void run_groups(struct item_loops *loops, LLVMValueRef first, LLVMValueRef end)
{
    struct ir *ir = &loops->kernel->ir;
    LLVMValueRef variables[3], counts[3], ids[3], rest = first;
    for (unsigned d = 0; d < 3; d++) {
        variables[d] = ir_variable(ir, ir->i64);
        counts[d] = RANGE(loops, group_count, d);
        ir_set(ir, variables[d], d < 2 ? ir_binary(ir, LLVMURem, rest, counts[d]) : rest);
        rest = ir_binary(ir, LLVMUDiv, rest, counts[d]);
    }
    struct ir_loop groups = ir_loop_begin(ir, first);
    for (unsigned d = 0; d < 3; d++)
        ids[d] = ir_get(ir, variables[d]);
    enter_group(loops, ids);
    if (loops->kernel->facts.barrier_count) {
        run_regions(loops);
    } else {
        run_region(loops, loops->kernel->plan.regions.items[0]);
        synchronize_checks(loops->kernel, loops->values, NULL);
    }

    LLVMValueRef carry = ir_constant(ir->i1, true);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef next = ir_binary(ir, LLVMAdd, ids[d], ir_resize(ir, carry, ir->i64));
        carry = ir_compare(ir, LLVMIntEQ, next, counts[d]);
        ir_set(ir, variables[d], ir_select(ir, carry, ir_constant(ir->i64, 0), next));
    }
    ir_loop_end(ir, groups, 1, end);
}

static void declare(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    const char *name = kernel->request->kernel;
    LLVMTypeRef type = LLVMFunctionType(
        ir->i32, TYPES(ir->pointer, ir->pointer, ir->i64, ir->i64, ir->pointer), false);
    /* Debuggers and profilers show this name. The prefix keeps it apart from the imports. */
    char *symbol = arena_format(&kernel->arena, "kernel.%s", name ? name : "variables");
    kernel->work_group = LLVMAddFunction(ir->module, symbol, type);
    ir_add_attribute(kernel->work_group, "nounwind");
    /* Or registers would be spilled across cache lines, and even pages. */
    ir_set_attribute(kernel->work_group, LLVMAttributeFunctionIndex, "alignstack",
                     kernel->target->vector_bits / 8);
    const uint64_t readable[] = {kernel->memory.argument_bytes, sizeof(struct weft_range), 0, 0,
                                 sizeof(struct weft_context)};
    for (unsigned i = 0; i < COUNT_OF(readable); i++) {
        ir_set_attribute(kernel->work_group, i + 1, "noundef", 0);
        if (!readable[i])
            continue;
        ir_set_attribute(kernel->work_group, i + 1, "dereferenceable", readable[i]);
        ir_set_attribute(kernel->work_group, i + 1, "align", i ? sizeof(uint64_t) : WEFT_ALIGNMENT);
    }
    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, kernel->work_group, ""));
}

static LLVMValueRef state_variable(struct kernel *kernel)
{
    uint64_t bytes = kernel->memory.state_bytes;
    LLVMValueRef state = ir_variable(&kernel->ir, LLVMArrayType2(kernel->ir.i8, bytes));
    LLVMSetAlignment(state, WEFT_ALIGNMENT);
    return state;
}

static LLVMValueRef aligned_arena(struct kernel *kernel, LLVMValueRef context)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef arena =
        ir_load_invariant(ir, ir->pointer, context, offsetof(struct weft_context, arena));
    if (kernel->memory.private_alignment <= WEFT_ALIGNMENT)
        return arena;
    LLVMValueRef excess =
        LLVMBuildNeg(ir->builder, LLVMBuildPtrToInt(ir->builder, arena, ir->i64, ""), "");
    return ir_offset(
        ir, arena,
        ir_binary_constant(ir, LLVMAnd, excess, (int64_t)kernel->memory.private_alignment - 1));
}

bool make_work_group_function(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    struct item_loops loops = {.kernel = kernel};

    declare(kernel);
    LLVMValueRef given[5];
    LLVMGetParams(kernel->work_group, given);
    loops.values[PARAMETER_ARGUMENTS] = given[0];
    loops.values[PARAMETER_RANGE] = given[1];
    loops.values[PARAMETER_CONTEXT] = given[4];
    LLVMValueRef local_memory =
        ir_load_invariant(ir, LLVMPointerTypeInContext(ir->context, SPACE_LOCAL), given[4],
                          offsetof(struct weft_context, local_memory));
    loops.values[PARAMETER_LOCAL_MEMORY] =
        ir_offset_constant(ir, local_memory, (int64_t)kernel->memory.counter_bytes);
    loops.values[PARAMETER_STATE_IN] = state_variable(kernel);
    loops.values[PARAMETER_STATE_OUT] = state_variable(kernel);
    loops.values[PARAMETER_NEXT_TURN] = ir_variable(ir, ir->i32);
    loops.values[PARAMETER_FAILED_GUARDS] = new_count(ir);
    loops.bailed_out_items = new_count(ir);
    loops.values[PARAMETER_RESUME] = ir_constant(ir->i32, 0);
    loops.values[PARAMETER_BLOCK_WIDTH] = ir_constant(ir->i32, kernel->plan.block_width);
    loops.arena = aligned_arena(kernel, given[4]);
    clear_counters(kernel, loops.values);
    run_groups(&loops, given[2], given[3]);
    flush_counters(kernel, loops.values);
    ir_add_to_count(
        ir, ir_offset_constant(ir, given[4], offsetof(struct weft_context, bailed_out_items)),
        ir_get(ir, loops.bailed_out_items));
    ir_add_to_count(
        ir, ir_offset_constant(ir, given[4], offsetof(struct weft_context, failed_guard_items)),
        ir_get(ir, loops.values[PARAMETER_FAILED_GUARDS]));
    /* Stores that bypass the caches are not ordered by the thread's later release of the command.
     */
    if (kernel->facts.streams)
        LLVMBuildFence(ir->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    LLVMBuildRet(ir->builder, ir_constant(ir->i32, 0));
    return true;
}
