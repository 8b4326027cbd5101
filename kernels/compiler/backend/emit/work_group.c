/* Makes the work-group function: a loop over groups, a state machine over regions, and in each
 * region loops over the tiles of the group. */
#include "kernels/compiler/backend/state/kernel.h"

#include <stddef.h>

struct walk {
    struct kernel *kernel;
    LLVMValueRef values[PARAMETER_COUNT]; /* what the regions are called with */
    LLVMValueRef sizes[3];                /* of the group, as it is walked */
    LLVMValueRef first_ids[3];            /* the global ids of its first work-item */
    LLVMValueRef arena;
};

#define RANGE(walk, field, dimension)                                                              \
    kernel_range_field((walk)->kernel, (walk)->values[PARAMETER_RANGE],                            \
                       offsetof(struct weft_range, field), dimension)

/* Without barriers, each tile is done with its private memory before the next one starts. */
static void locate_private_memory(struct walk *walk, LLVMValueRef ids[3])
{
    struct kernel *kernel = walk->kernel;
    struct ir *ir = &kernel->ir;
    unsigned along = kernel->lane_dimension, across = 1 - along;
    LLVMValueRef item = ir_constant(ir->i32, 0);
    if (kernel_suspends_items(kernel)) {
        LLVMValueRef padded =
            ir_binary_constant(ir, LLVMAdd, walk->sizes[along], kernel->row_width - 1);
        padded = ir_binary_constant(ir, LLVMAnd, padded, -(int64_t)kernel->row_width);
        LLVMValueRef plane = ir_binary(ir, LLVMMul, ids[2], walk->sizes[across]);
        LLVMValueRef row = ir_binary(ir, LLVMAdd, plane, ids[across]);
        item = ir_binary(ir, LLVMAdd, ir_binary(ir, LLVMMul, row, padded), ids[along]);
    }
    LLVMValueRef block = ir_binary_constant(ir, LLVMUDiv, item, kernel->block_width);
    walk->values[PARAMETER_ARENA] =
        ir_offset(ir, walk->arena,
                  ir_binary_constant(ir, LLVMMul, ir_resize(ir, block, ir->i64),
                                     (int64_t)kernel_block_bytes(kernel)));
    walk->values[PARAMETER_LANE] = ir_binary_constant(ir, LLVMURem, item, kernel->block_width);
}

static LLVMValueRef call_at(struct walk *walk, LLVMValueRef function, LLVMValueRef column,
                            LLVMValueRef row, LLVMValueRef plane)
{
    struct kernel *kernel = walk->kernel;
    struct ir *ir = &kernel->ir;
    unsigned along = kernel->lane_dimension;
    LLVMValueRef ids[3] = {along ? row : column, along ? column : row, plane};
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef first = walk->first_ids[d];
        walk->values[PARAMETER_LOCAL_ID + d] = ids[d];
        walk->values[PARAMETER_GLOBAL_ID + d] =
            kernel->is_flat
                ? first
                : LLVMBuildNUWAdd(ir->builder, first, ir_resize(ir, ids[d], LLVMTypeOf(first)), "");
    }
    walk->values[PARAMETER_REMAINING] = ir_binary(ir, LLVMSub, walk->sizes[along], column);
    locate_private_memory(walk, ids);
    ir_add_attribute(ir, function, "alwaysinline");
    return ir_call(ir, function, walk->values, PARAMETER_COUNT);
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

static void walk_tile_narrowly(struct walk *walk, const struct region *region, LLVMValueRef column,
                               LLVMValueRef row, LLVMValueRef plane)
{
    struct ir *ir = &walk->kernel->ir;
    unsigned along = walk->kernel->lane_dimension;
    struct tile extent = tile_extent(region->tile);
    LLVMValueRef row_end = clipped_end(ir, row, extent.rows, walk->sizes[1 - along]);
    LLVMValueRef column_end = clipped_end(ir, column, extent.columns, walk->sizes[along]);
    struct ir_loop rows = extent.rows > 1 ? ir_loop_begin(ir, row) : (struct ir_loop){row, NULL};
    struct ir_loop columns =
        extent.columns > extent.lanes ? ir_loop_begin(ir, column) : (struct ir_loop){column, NULL};
    call_at(walk, region->narrow, columns.counter, rows.counter, plane);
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

static void walk_tile(struct walk *walk, const struct region *region, LLVMValueRef column,
                      LLVMValueRef row, LLVMValueRef plane)
{
    struct ir *ir = &walk->kernel->ir;
    if (!region->wide || !region->narrow) {
        LLVMValueRef only = region->wide ? region->wide : region->narrow;
        call_at(walk, only ? only : region->scalar, column, row, plane);
        return;
    }
    unsigned along = walk->kernel->lane_dimension;
    struct tile extent = tile_extent(region->tile);
    LLVMBasicBlockRef wide = ir_new_block(ir, "wide"), narrow = ir_new_block(ir, "narrow");
    LLVMBasicBlockRef done = ir_new_block(ir, "tile_done");
    ir_branch_likely(ir,
                     ir_both(ir, fits(ir, column, extent.columns, walk->sizes[along]),
                             fits(ir, row, extent.rows, walk->sizes[1 - along])),
                     wide, narrow);
    ir_at_end(ir, wide);
    ir_branch_likely(ir, call_at(walk, region->wide, column, row, plane), done, narrow);
    ir_at_end(ir, narrow);
    walk_tile_narrowly(walk, region, column, row, plane);
    LLVMBuildBr(ir->builder, done);
    ir_at_end(ir, done);
}

static void walk_tiles(struct walk *walk, const struct region *region)
{
    struct ir *ir = &walk->kernel->ir;
    LLVMValueRef zero = ir_constant(ir->i32, 0);
    unsigned along = walk->kernel->lane_dimension;
    struct tile extent = tile_extent(region->tile);
    struct ir_loop planes = begin_ids(ir, zero, 1, walk->sizes[2]);
    struct ir_loop rows = begin_ids(ir, zero, extent.rows, walk->sizes[1 - along]);
    struct ir_loop columns = begin_ids(ir, zero, extent.columns, walk->sizes[along]);
    walk_tile(walk, region, columns.counter, rows.counter, planes.counter);
    end_ids(ir, columns, extent.columns, walk->sizes[along]);
    end_ids(ir, rows, extent.rows, walk->sizes[1 - along]);
    end_ids(ir, planes, 1, walk->sizes[2]);
}

static void walk_until_finished(struct walk *walk, const struct region *region)
{
    struct ir *ir = &walk->kernel->ir;
    LLVMValueRef round = ir_variable(ir, ir->i32);
    LLVMValueRef has_yielded = walk->values[PARAMETER_HAS_YIELDED];
    LLVMBasicBlockRef again = ir_new_block(ir, "round"), done = ir_new_block(ir, "all_finished");
    ir_set(ir, round, ir_constant(ir->i32, 0));
    LLVMBuildBr(ir->builder, again);
    ir_at_end(ir, again);
    walk->values[PARAMETER_ROUND] = ir_get(ir, round);
    ir_set(ir, round, ir_constant(ir->i32, 1));
    ir_set(ir, has_yielded, ir_constant(ir->i1, false));
    walk_tiles(walk, region);
    ir_branch_likely(ir, LLVMBuildNot(ir->builder, ir_get(ir, has_yielded), ""), done, again);
    ir_at_end(ir, done);
}

static void walk_either_way(struct walk *walk, const struct region *region)
{
    struct ir *ir = &walk->kernel->ir;
    const struct region scalar = {.scalar = region->scalar, .tile = {1, 1, 1, false}};
    LLVMBasicBlockRef ways[] = {ir_new_block(ir, "first_choice"), ir_new_block(ir, "rival")};
    LLVMBasicBlockRef done = ir_new_block(ir, "walked");
    LLVMValueRef runs_rival = ir_load_invariant(ir, ir->i64, walk->values[PARAMETER_CONTEXT],
                                                offsetof(struct weft_context, runs_rival));
    LLVMBuildCondBr(ir->builder, ir_compare_constant(ir, LLVMIntEQ, runs_rival, 0), ways[0],
                    ways[1]);
    for (unsigned way = 0; way < 2; way++) {
        ir_at_end(ir, ways[way]);
        walk_tiles(walk, way == (region->rival == SCALAR_RIVAL) ? &scalar : region);
        LLVMBuildBr(ir->builder, done);
    }
    ir_at_end(ir, done);
}

static void walk_region(struct walk *walk, const struct region *region)
{
    LLVMValueRef zero = ir_constant(walk->kernel->ir.i32, 0);
    walk->values[PARAMETER_ROUND] = zero;
    if (region->is_uniform)
        call_at(walk, region->scalar, zero, zero, zero);
    else if (region->yields)
        walk_until_finished(walk, region);
    else if (region->rival)
        walk_either_way(walk, region);
    else
        walk_tiles(walk, region);
}

/* The barriers at which a region can end, as cases of `dispatch`. */
static void add_successors(struct walk *walk, const struct region *region, LLVMValueRef dispatch,
                           LLVMBasicBlockRef *starts)
{
    struct kernel *kernel = walk->kernel;
    bool *reached = ARENA_NEW(&kernel->arena, bool, kernel->barrier_count + 1), any = false;
    FOR_USERS(store, LLVMGetParam(region->scalar, PARAMETER_STATE_OUT)) {
        int64_t number;
        if (LLVMIsAStoreInst(store) && ir_is_constant(LLVMGetOperand(store, 0), &number))
            reached[number] = true;
        else
            any |= LLVMIsAStoreInst(store) != NULL;
    }
    for (unsigned number = 1; number <= kernel->barrier_count; number++)
        if (any || reached[number])
            LLVMAddCase(dispatch, ir_constant(kernel->ir.i32, number),
                        starts[kernel->regions.count > 1 ? number : 0]);
}

static void walk_regions(struct walk *walk)
{
    struct kernel *kernel = walk->kernel;
    struct ir *ir = &kernel->ir;
    LLVMValueRef in = walk->values[PARAMETER_STATE_IN], out = walk->values[PARAMETER_STATE_OUT];
    LLVMBasicBlockRef *starts = ARENA_NEW(&kernel->arena, LLVMBasicBlockRef, kernel->regions.count);
    for (unsigned i = 0; i < kernel->regions.count; i++)
        starts[i] = ir_new_block(ir, "region");
    LLVMBasicBlockRef done = ir_new_block(ir, "group_done");
    LLVMValueRef zero = ir_constant(ir->i32, 0);
    LLVMBuildStore(ir->builder, zero, in);
    LLVMBuildBr(ir->builder, starts[0]);
    FOR_EACH(struct region *, region, kernel->regions) {
        ir_at_end(ir, starts[region_index]);
        walk->values[PARAMETER_RESUME] = LLVMBuildLoad2(ir->builder, ir->i32, in, "");
        LLVMBuildStore(ir->builder, zero, out);
        walk_region(walk, region);
        synchronize_checks(kernel, walk->values, done);
        LLVMBuildMemCpy(ir->builder, in, WEFT_ALIGNMENT, out, WEFT_ALIGNMENT,
                        ir_constant(ir->i64, (int64_t)kernel->state_bytes));
        LLVMValueRef next = LLVMBuildLoad2(ir->builder, ir->i32, out, "");
        add_successors(walk, region, LLVMBuildSwitch(ir->builder, next, done, 2), starts);
    }
    ir_at_end(ir, done);
}

static void enter_group(struct walk *walk, LLVMValueRef group_ids[3])
{
    struct kernel *kernel = walk->kernel;
    struct ir *ir = &kernel->ir;
    for (unsigned d = 0; d < 3; d++) {
        unsigned known = kernel->request->variant.local_size[d];
        LLVMValueRef size = known ? ir_constant(ir->i64, known) : RANGE(walk, local_size, d);
        LLVMValueRef first = ir_binary(ir, LLVMMul, group_ids[d], size);
        if (!known) {
            LLVMValueRef left = ir_binary(ir, LLVMSub, RANGE(walk, global_size, d), first);
            size = ir_operation(ir, "llvm.umin", VALUES(size, left));
        }
        first = ir_binary(ir, LLVMAdd, first, RANGE(walk, offset, d));
        walk->first_ids[d] = ir_resize(ir, first, kernel_id_type(kernel));
        walk->values[PARAMETER_GROUP_ID + d] = ir_resize(ir, group_ids[d], kernel_id_type(kernel));
        walk->values[PARAMETER_LOCAL_SIZE + d] = walk->sizes[d] = ir_resize(ir, size, ir->i32);
    }
    for (unsigned d = 1; d < 3 && kernel->is_flat; d++) {
        walk->sizes[0] = ir_binary(ir, LLVMMul, walk->sizes[0], walk->sizes[d]);
        walk->sizes[d] = ir_constant(ir->i32, 1);
    }
}

static void walk_groups(struct walk *walk, LLVMValueRef first, LLVMValueRef end)
{
    struct ir *ir = &walk->kernel->ir;
    LLVMValueRef variables[3], counts[3], ids[3], rest = first;
    for (unsigned d = 0; d < 3; d++) {
        variables[d] = ir_variable(ir, ir->i64);
        counts[d] = RANGE(walk, group_count, d);
        ir_set(ir, variables[d], d < 2 ? ir_binary(ir, LLVMURem, rest, counts[d]) : rest);
        rest = ir_binary(ir, LLVMUDiv, rest, counts[d]);
    }
    struct ir_loop groups = ir_loop_begin(ir, first);
    for (unsigned d = 0; d < 3; d++)
        ids[d] = ir_get(ir, variables[d]);
    enter_group(walk, ids);
    if (walk->kernel->barrier_count) {
        walk_regions(walk);
    } else {
        walk_region(walk, walk->kernel->regions.items[0]);
        synchronize_checks(walk->kernel, walk->values, NULL);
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
    ir_add_attribute(ir, kernel->work_group, "nounwind");
    /* Or registers would be spilled across cache lines, and even pages. */
    LLVMAddAttributeAtIndex(kernel->work_group, LLVMAttributeFunctionIndex,
                            ir_attribute(ir, "alignstack", kernel->target->vector_bits / 8));
    const uint64_t readable[] = {kernel->argument_bytes, sizeof(struct weft_range), 0, 0,
                                 sizeof(struct weft_context)};
    for (unsigned i = 0; i < COUNT_OF(readable); i++) {
        LLVMAddAttributeAtIndex(kernel->work_group, i + 1, ir_attribute(ir, "noundef", 0));
        if (!readable[i])
            continue;
        LLVMAddAttributeAtIndex(kernel->work_group, i + 1,
                                ir_attribute(ir, "dereferenceable", readable[i]));
        LLVMAddAttributeAtIndex(kernel->work_group, i + 1,
                                ir_attribute(ir, "align", i ? sizeof(uint64_t) : WEFT_ALIGNMENT));
    }
    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, kernel->work_group, ""));
}

static LLVMValueRef state_variable(struct kernel *kernel)
{
    uint64_t bytes = kernel->state_bytes;
    LLVMValueRef state = ir_variable(&kernel->ir, LLVMArrayType2(kernel->ir.i8, bytes));
    LLVMSetAlignment(state, WEFT_ALIGNMENT);
    return state;
}

static LLVMValueRef aligned_arena(struct kernel *kernel, LLVMValueRef context)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef arena =
        ir_load_invariant(ir, ir->pointer, context, offsetof(struct weft_context, arena));
    if (kernel->private_alignment <= WEFT_ALIGNMENT)
        return arena;
    LLVMValueRef excess =
        LLVMBuildNeg(ir->builder, LLVMBuildPtrToInt(ir->builder, arena, ir->i64, ""), "");
    return ir_offset(
        ir, arena, ir_binary_constant(ir, LLVMAnd, excess, (int64_t)kernel->private_alignment - 1));
}

void make_work_group_function(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    struct walk walk = {.kernel = kernel};

    declare(kernel);
    LLVMValueRef given[5];
    LLVMGetParams(kernel->work_group, given);
    walk.values[PARAMETER_ARGUMENTS] = given[0];
    walk.values[PARAMETER_RANGE] = given[1];
    walk.values[PARAMETER_CONTEXT] = given[4];
    LLVMValueRef local_memory =
        ir_load_invariant(ir, LLVMPointerTypeInContext(ir->context, SPACE_LOCAL), given[4],
                          offsetof(struct weft_context, local_memory));
    walk.values[PARAMETER_LOCAL_MEMORY] =
        ir_offset_constant(ir, local_memory, (int64_t)kernel->tally_bytes);
    walk.values[PARAMETER_STATE_IN] = state_variable(kernel);
    walk.values[PARAMETER_STATE_OUT] = state_variable(kernel);
    walk.values[PARAMETER_HAS_YIELDED] = ir_variable(ir, ir->i1);
    walk.values[PARAMETER_RESUME] = ir_constant(ir->i32, 0);
    walk.values[PARAMETER_BLOCK_WIDTH] = ir_constant(ir->i32, kernel->block_width);
    walk.arena = aligned_arena(kernel, given[4]);
    clear_tallies(kernel, walk.values);
    walk_groups(&walk, given[2], given[3]);
    hand_in_tallies(kernel, walk.values);
    /* Stores that bypass the caches are not ordered by the thread's later release of the command.
     */
    if (kernel->streams)
        LLVMBuildFence(ir->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    LLVMBuildRet(ir->builder, ir_constant(ir->i32, 0));
}
