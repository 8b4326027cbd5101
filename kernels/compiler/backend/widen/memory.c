/* Widens loads and stores, in the forms that analysis/forms.h gives them. */
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/widen/widen.h"

#include <stddef.h>
#include <string.h>

void widen_prefetch(struct widener *widener, LLVMValueRef call)
{
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    struct shape shape = shape_of(widener->shapes, pointer);
    int64_t most = ir_is_marked(widener->ir, call, STREAM_METADATA) ? MOST_STREAM_STRIDE
                                                                    : CACHE_LINE_BYTES / 2;
    if (shape.is_varying || shape.stride <= 0 || shape.stride > most)
        return;
    for (unsigned row = 0; row < (shape.rows_differ ? widener->tile.rows : 1); row++)
        for (int64_t offset = 0; offset < shape.stride * widener->tile.columns;
             offset += CACHE_LINE_BYTES) {
            LLVMValueRef line =
                ir_offset_constant(widener->ir, base_of(widener, pointer, row), offset);
            LLVMSetOperand(ir_copy(widener->ir, call, NULL), 0, line);
        }
}

/* A row with no lane on may point anywhere, and is sent to the padding before the arena. */
static LLVMValueRef safe_base(struct widener *widener, LLVMValueRef pointer, unsigned row)
{
    struct ir *ir = widener->ir;
    LLVMValueRef base = base_of(widener, pointer, row);
    if (mask_is_full(&widener->mask) || !shape_of(widener->shapes, pointer).rows_differ)
        return base;
    LLVMValueRef arena = kernel_context_field(widener->kernel, LLVMTypeOf(base),
                                              offsetof(struct weft_context, arena));
    return ir_select(ir, mask_any_in_row(widener, &widener->mask, row), base,
                     ir_offset_constant(ir, arena, -WEFT_PADDING / 2));
}

LLVMValueRef store_vector(struct widener *widener, const struct access *access, LLVMValueRef value,
                          LLVMValueRef address)
{
    struct ir *ir = widener->ir;
    LLVMValueRef store = copy_alias_tags(ir, access->leader, ir_store(ir, value, address, 1));
    if (widener->is_streaming) {
        uint64_t bytes = LLVMStoreSizeOfType(ir->layout, LLVMTypeOf(value));
        LLVMSetAlignment(store, bytes % CACHE_LINE_BYTES ? bytes & -bytes : CACHE_LINE_BYTES);
        LLVMSetMetadata(store, ir_metadata_kind(ir, "nontemporal"),
                        LLVMMDNodeInContext(ir->context, VALUES(ir_constant(ir->i32, 1))));
    }
    return store;
}

static LLVMValueRef in_memory_order(struct widener *widener, const struct access *access,
                                    LLVMValueRef vector)
{
    if (access->pattern != ACCESS_REVERSED)
        return vector;
    int indices[MOST_WIDTH] = {0};
    for (unsigned lane = 0; lane < widener->tile.lanes; lane++)
        indices[lane] = (int)(widener->tile.lanes - 1 - lane);
    return ir_shuffle(widener->ir, vector, NULL, indices, widener->tile.lanes);
}

static LLVMValueRef move_vector(struct widener *widener, const struct access *access,
                                enum form form, LLVMValueRef address, LLVMValueRef value,
                                LLVMValueRef mask)
{
    struct ir *ir = widener->ir;
    LLVMTypeRef type = widened_type(widener, ir_access_type(access->leader));
    unsigned alignment = LLVMGetAlignment(access->leader) < access->bytes ? 1 : access->bytes;
    if (form == FORM_VECTOR)
        return value ? store_vector(widener, access, value, address)
                     : copy_alias_tags(ir, access->leader, ir_load(ir, type, address, alignment));
    if (form == FORM_MASKED)
        return move_masked(widener, access, type, address, value, mask);
    /* CPUs do not forward a masked store to a later load, so these are plain. They may reach into a
     * neighbouring variable, and so get no alias tags. */
    LLVMValueRef old = ir_load(ir, type, address, alignment);
    /* LLVM would otherwise make a masked store of the blend after all. */
    LLVMSetVolatile(old, value != NULL);
    return value ? ir_store(ir, ir_select(ir, mask, value, old), address, alignment) : old;
}

static void move_contiguous(struct widener *widener, const struct access *access, enum form form,
                            struct lanes *values)
{
    LLVMValueRef pointer = ir_address(access->leader);
    bool stores = LLVMIsAStoreInst(access->leader);
    int64_t stride = shape_of(widener->shapes, pointer).stride;
    for (unsigned p = 0; p < widener->parts; p++) {
        unsigned row = p / widener->row_parts;
        int64_t column =
            (int64_t)(p % widener->row_parts + (stride < 0)) * widener->tile.lanes - (stride < 0);
        LLVMValueRef base =
            form == FORM_PADDED ? safe_base(widener, pointer, row) : base_of(widener, pointer, row);
        LLVMValueRef moved = move_vector(
            widener, access, form, ir_offset_constant(widener->ir, base, column * stride),
            stores ? in_memory_order(widener, access, values->part[p]) : NULL,
            in_memory_order(widener, access, widener->mask.part[p]));
        if (!stores)
            values->part[p] = in_memory_order(widener, access, moved);
    }
}

static LLVMValueRef load_row(struct widener *widener, const struct access *access, unsigned row)
{
    LLVMValueRef load = access->leader, pointer = ir_address(load);
    if (shape_is_uniform(shape_of(widener->shapes, pointer)))
        return ir_copy(widener->ir, load, (LLVMValueRef[]){base_of(widener, pointer, 0)});
    return copy_alias_tags(widener->ir, load,
                           ir_load(widener->ir, LLVMTypeOf(load), safe_base(widener, pointer, row),
                                   LLVMGetAlignment(load)));
}

/* Of the lanes that store to one address, the last wins, as it does in scalar code. */
static void store_rows(struct widener *widener, const struct access *access)
{
    LLVMValueRef store = access->leader, value = LLVMGetOperand(store, 0);
    bool is_uniform = shape_is_uniform(shape_of(widener->shapes, value));
    unsigned rows =
        shape_of(widener->shapes, ir_address(store)).rows_differ ? widener->tile.rows : 1;
    for (unsigned row = 0; row < rows; row++) {
        LLVMValueRef winner;
        if (is_uniform)
            winner = base_of(widener, value, 0);
        else if (rows == 1)
            winner = last_active_lane(widener, value);
        else
            winner = ir_member(widener->ir,
                               lanes_of(widener, value).part[(row + 1) * widener->row_parts - 1],
                               widener->tile.lanes - 1);
        ir_copy(widener->ir, store,
                (LLVMValueRef[]){winner, base_of(widener, ir_address(store), row)});
    }
}

static void move_fields(struct widener *widener, const struct access *access, enum form form,
                        struct lanes *values)
{
    bool loads = LLVMIsALoadInst(access->leader);
    switch (form) {
    case FORM_SCALAR:
        if (!loads)
            store_rows(widener, access);
        for (unsigned p = 0; loads && p < widener->parts; p++)
            values->part[p] =
                ir_splat(widener->ir, load_row(widener, access, p / widener->row_parts),
                         widener->tile.lanes);
        break;
    case FORM_SHUFFLED:
        load_fixed_pattern(widener, access, values);
        break;
    case FORM_TRANSPOSED:
        move_access_group(widener, access, values);
        break;
    case FORM_MASKED_TRANSPOSED:
        move_access_group_masked(widener, access, values);
        break;
    case FORM_EVERY_LANE:
        move_access_group_by_lane(widener, access, values);
        break;
    case FORM_GATHER:
    case FORM_LANE_LOOP:
        for (unsigned field = 0; field < access->length; field++)
            if (access->fields[field] && form == FORM_GATHER)
                move_scattered(widener, access, field, &values[field]);
            else if (access->fields[field])
                widen_by_lane(widener, access->fields[field]);
        break;
    default:
        move_contiguous(widener, access, form, values);
    }
}

/* Some forms need each work-item's value in its lane, also of a packed access. */
static void move_in_form(struct widener *widener, const struct access *access, enum form form,
                         struct lanes *values)
{
    bool loads = LLVMIsALoadInst(access->leader);
    if (!access->is_packed || form == FORM_TRANSPOSED || form == FORM_MASKED_TRANSPOSED ||
        (form == FORM_EVERY_LANE && access_fills_pieces(access) &&
         (loads || mask_is_full(&widener->mask)))) {
        move_fields(widener, access, form, values);
        return;
    }
    struct access plain = *access;
    plain.is_packed = false;
    if (loads) {
        move_fields(widener, &plain, form, values);
        repack(widener, values, access->length, true);
        return;
    }
    struct lanes fields[MOST_FIELDS] = {0};
    memcpy(fields, values, access->length * sizeof *fields);
    repack(widener, fields, access->length, false);
    for (unsigned i = 0; i < access->length; i++)
        widened_of(widener, LLVMGetOperand(access->fields[i], 0))->lanes = fields[i];
    move_fields(widener, &plain, form, fields);
    for (unsigned i = 0; i < access->length; i++)
        widened_of(widener, LLVMGetOperand(access->fields[i], 0))->lanes = values[i];
}

/* A store that fills whole cache lines need not read them first. */
static void move_or_stream(struct widener *widener, const struct access *access, enum form form,
                           struct lanes *values)
{
    struct ir *ir = widener->ir;
    LLVMValueRef pointer = ir_address(access->leader), starts = ir_constant(ir->i64, 0);
    if (!access->streams || !mask_is_full(&widener->mask)) {
        move_in_form(widener, access, form, values);
        return;
    }
    for (unsigned row = 0; row < widener->tile.rows; row++) {
        LLVMValueRef start = ir_offset_constant(ir, base_of(widener, pointer, row),
                                                -(int64_t)access->leader_field * access->bytes);
        starts = ir_binary(ir, LLVMOr, starts, LLVMBuildPtrToInt(ir->builder, start, ir->i64, ""));
    }
    LLVMBasicBlockRef ways[] = {ir_new_block(ir, "streamed"), ir_new_block(ir, "cached")};
    LLVMBasicBlockRef done = ir_new_block(ir, "stored");
    LLVMValueRef skew = ir_binary_constant(ir, LLVMAnd, starts, CACHE_LINE_BYTES - 1);
    ir_branch_likely(ir, ir_compare_constant(ir, LLVMIntEQ, skew, 0), ways[0], ways[1]);
    for (unsigned way = 0; way < 2; way++) {
        ir_at_end(ir, ways[way]);
        widener->is_streaming = way == 0;
        move_in_form(widener, access, form, values);
        LLVMBuildBr(ir->builder, done);
    }
    ir_at_end(ir, done);
    widener->kernel->facts.streams = true;
}

static void move(struct widener *widener, const struct access *access, struct lanes *values,
                 LLVMValueRef guard)
{
    struct ir *ir = widener->ir;
    const struct lanes mask = widener->mask;
    struct forms forms = forms_of(widener->shapes, access, mask_is_full(&mask));
    bool needs_all = forms.needs_all_lanes;
    if (!forms.fast) {
        move_in_form(widener, access, forms.general, values);
        return;
    }
    if (!guard && !needs_all) {
        move_or_stream(widener, access, forms.fast, values);
        return;
    }
    struct lanes general[MOST_FIELDS];
    memcpy(general, values, access->length * sizeof *general);
    LLVMBasicBlockRef ways[] = {ir_new_block(ir, "fast"), ir_new_block(ir, "general")};
    LLVMBasicBlockRef done = ir_new_block(ir, "moved");
    ir_branch_likely(ir, ir_both(ir, guard, needs_all ? mask_all(widener, &mask) : NULL), ways[0],
                     ways[1]);
    for (unsigned way = 0; way < 2; way++) {
        ir_at_end(ir, ways[way]);
        widener->mask = needs_all && !way ? mask_constant(widener, true) : mask;
        if (way && guard && !widener->is_fallback)
            ir_add_to_count(ir, kernel_parameter(widener->kernel, PARAMETER_FAILED_GUARDS),
                            ir_select(ir, guard, ir_constant(ir->i64, 0),
                                      ir_constant(ir->i64, tile_width(widener->tile))));
        if (way)
            move_in_form(widener, access, forms.general, general);
        else
            move_or_stream(widener, access, forms.fast, values);
        ways[way] = ir_here(ir);
        LLVMBuildBr(ir->builder, done);
    }
    ir_at_end(ir, done);
    for (unsigned field = 0; LLVMIsALoadInst(access->leader) && field < access->length; field++)
        for (unsigned p = 0; access->fields[field] && p < widener->parts; p++)
            values[field].part[p] =
                ir_phi(ir, done, values[field].part[p], ways[0], general[field].part[p], ways[1]);
}

void widen_access(struct widener *widener, LLVMValueRef instruction)
{
    const struct access *access = map_get(&widener->accesses, instruction);
    if (access->pattern == ACCESS_BY_LANE) {
        widen_by_lane(widener, instruction);
        return;
    }
    if (access->pattern == ACCESS_TABLE) {
        look_up(widener, access);
        return;
    }
    if (access->leader != instruction)
        return;
    LLVMValueRef guard = address_guard(widener, ir_address(instruction));
    if (shapes_bail_out_at(widener->shapes, instruction)) {
        bail_out_unless(widener, guard);
        guard = NULL;
    }
    bool loads = LLVMIsALoadInst(instruction);
    struct shape shape = shape_of(widener->shapes, instruction);
    if (loads && shape_is_exact(shape)) {
        for (unsigned row = 0; row < (shape.rows_differ ? widener->tile.rows : 1); row++)
            widened_of(widener, instruction)->base[row] = load_row(widener, access, row);
        return;
    }
    struct lanes values[MOST_FIELDS] = {0};
    for (unsigned field = 0; !loads && field < access->length; field++)
        if (access->fields[field])
            values[field] = lanes_of(widener, LLVMGetOperand(access->fields[field], 0));
    move(widener, access, values, guard);
    for (unsigned field = 0; loads && field < access->length; field++)
        if (access->fields[field])
            widened_of(widener, access->fields[field])->lanes = values[field];
}
