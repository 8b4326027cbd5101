/* Loads and stores of structures, whose fields belong in different registers. The structures of one
 * part, laid end to end, are its stream: memory is moved in pieces of the stream, and shuffles
 * transpose it. */
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/widen/widen.h"
#include "kernels/compiler/ir/bridge.h"

/* CPUs shuffle cheaply only within this many bytes of a register. */
enum { CHUNK_BYTES = 16, MOST_STREAM = MOST_FIELDS * MOST_WIDTH };

struct mover {
    struct widener *widener;
    const struct access *access;
    unsigned lanes;
    unsigned period;     /* the elements of the stream for each lane */
    unsigned chunk;      /* the elements of a chunk, or 0 where one general shuffle does the work */
    struct lanes places; /* if set, the leader's addresses or their narrow offsets */
};

/* Within each chunk of two registers: takes the even or the odd elements, or else zips the low or
 * the high halves, which undoes that. */
static LLVMValueRef weave(const struct mover *mover, LLVMValueRef a, LLVMValueRef b, bool zips,
                          unsigned half)
{
    int indices[MOST_WIDTH] = {0};
    for (unsigned lane = 0; lane < mover->lanes; lane++) {
        unsigned place = lane % mover->chunk, middle = mover->chunk / 2;
        unsigned source = zips ? place % 2 : place / middle;
        unsigned element = zips ? half * middle + place / 2 : place % middle * 2 + half;
        indices[lane] = (int)(source * mover->lanes + lane - place + element);
    }
    return ir_shuffle(mover->widener->ir, a, b, indices, mover->lanes);
}

/* A butterfly network from registers in which the same chunk of each continues the stream, to one
 * register for each field; or back. */
static void transpose(const struct mover *mover, LLVMValueRef *registers, bool zips)
{
    unsigned middle = mover->period / 2;
    for (unsigned round = 1; round < mover->period; round *= 2) {
        LLVMValueRef next[MOST_FIELDS];
        for (unsigned pair = 0; pair < middle; pair++)
            for (unsigned half = 0; half < 2; half++) {
                unsigned near = 2 * pair, far = pair;
                next[zips ? near + half : far + half * middle] =
                    zips ? weave(mover, registers[far], registers[far + middle], true, half)
                         : weave(mover, registers[near], registers[near + 1], false, half);
            }
        for (unsigned i = 0; i < 2 * middle; i++)
            registers[i] = next[i];
    }
}

static void split_stream(const struct mover *mover, LLVMValueRef stream, LLVMValueRef *fields)
{
    struct ir *ir = mover->widener->ir;
    for (unsigned i = 0; i < mover->period; i++) {
        LLVMValueRef chunks[MOST_WIDTH] = {0};
        if (mover->access->is_packed) {
            fields[i] = ir_slice(ir, stream, i * mover->lanes, 1, mover->lanes);
            continue;
        }
        if (!mover->chunk) {
            fields[i] = ir_slice(ir, stream, i, mover->period, mover->lanes);
            continue;
        }
        for (unsigned c = 0; c < mover->lanes / mover->chunk; c++)
            chunks[c] =
                ir_slice(ir, stream, (c * mover->period + i) * mover->chunk, 1, mover->chunk);
        fields[i] = ir_concatenate(ir, chunks, mover->lanes / mover->chunk);
    }
    if (mover->chunk)
        transpose(mover, fields, false);
}

static LLVMValueRef make_stream(const struct mover *mover, LLVMValueRef *fields)
{
    struct ir *ir = mover->widener->ir;
    unsigned chunk = mover->chunk ? mover->chunk : 1, size = mover->period * mover->lanes;
    if (mover->access->is_packed)
        return ir_concatenate(ir, fields, mover->period);
    if (mover->chunk)
        transpose(mover, fields, true);
    int indices[MOST_STREAM] = {0};
    for (unsigned i = 0; i < size; i++)
        indices[i] = (int)(i / chunk % mover->period * mover->lanes +
                           i / chunk / mover->period * chunk + i % chunk);
    return ir_shuffle(ir, ir_concatenate(ir, fields, mover->period), NULL, indices, size);
}

void repack(struct widener *widener, struct lanes *values, unsigned length, bool packs)
{
    const struct access from = {.is_packed = !packs}, to = {.is_packed = packs};
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef fields[MOST_FIELDS] = {0};
        for (unsigned i = 0; i < length; i++)
            fields[i] = values[i].part[p];
        struct mover mover = {widener, &from, widener->tile.lanes, .period = length};
        LLVMValueRef stream = make_stream(&mover, fields);
        mover.access = &to;
        split_stream(&mover, stream, fields);
        for (unsigned i = 0; i < length; i++)
            values[i].part[p] = fields[i];
    }
}

/* Where the structure of one of the tile's lanes starts. */
static LLVMValueRef structure_address(const struct mover *mover, unsigned lane)
{
    struct widener *widener = mover->widener;
    LLVMValueRef pointer = ir_address(mover->access->leader);
    int64_t offset = -(int64_t)mover->access->leader_field * mover->access->bytes;
    if (mover->places.part[0]) {
        LLVMValueRef place =
            ir_member(widener->ir, mover->places.part[lane / mover->lanes], lane % mover->lanes);
        return ir_offset_constant(widener->ir, with_varying_part(widener, pointer, place), offset);
    }
    if (mover->access->pattern == ACCESS_SCATTERED)
        return ir_offset_constant(widener->ir, lane_address(widener, pointer, lane), offset);
    offset += lane % widener->tile.columns * shape_of(widener->shapes, pointer).stride;
    return ir_offset_constant(widener->ir, base_of(widener, pointer, lane / widener->tile.columns),
                              offset);
}

static LLVMValueRef load_piece(const struct mover *mover, LLVMValueRef address, unsigned count)
{
    struct ir *ir = mover->widener->ir;
    LLVMTypeRef type = LLVMTypeOf(mover->access->leader);
    LLVMValueRef load = ir_load(ir, count > 1 ? LLVMVectorType(type, count) : type, address, 1);
    return copy_alias_tags(ir, mover->access->leader, load);
}

/* Nothing is read past the last field of the last structure: the last piece is moved back instead.
 */
static LLVMValueRef load_dense_stream(const struct mover *mover, unsigned first_lane)
{
    struct ir *ir = mover->widener->ir;
    unsigned size = mover->chunk ? mover->chunk : mover->lanes;
    unsigned count = mover->period * mover->lanes / size;
    unsigned end = mover->period * (mover->lanes - 1) + mover->access->length;
    LLVMValueRef start = structure_address(mover, first_lane), pieces[MOST_STREAM] = {0};
    for (unsigned i = 0; i < count; i++) {
        unsigned back = (i + 1) * size > end ? (i + 1) * size - end : 0;
        int64_t offset = (int64_t)(i * size - back) * mover->access->bytes;
        pieces[i] = ir_slice(ir, load_piece(mover, ir_offset_constant(ir, start, offset), size),
                             back, 1, size);
    }
    return ir_concatenate(ir, pieces, count);
}

static LLVMValueRef load_stream(const struct mover *mover, unsigned first_lane)
{
    struct ir *ir = mover->widener->ir;
    if (mover->access->pattern == ACCESS_INTERLEAVED)
        return load_dense_stream(mover, first_lane);
    LLVMValueRef pieces[MOST_WIDTH] = {0};
    LLVMValueRef singles =
        LLVMGetPoison(widened_type(mover->widener, LLVMTypeOf(mover->access->leader)));
    for (unsigned lane = 0; lane < mover->lanes; lane++) {
        LLVMValueRef piece =
            load_piece(mover, structure_address(mover, first_lane + lane), mover->access->length);
        if (mover->period == 1)
            singles = ir_with_member(ir, singles, lane, piece);
        else
            pieces[lane] = ir_slice(ir, piece, 0, 1, mover->period);
    }
    return mover->period == 1 ? singles : ir_concatenate(ir, pieces, mover->lanes);
}

static void store_stream(const struct mover *mover, LLVMValueRef stream, unsigned first_lane)
{
    struct ir *ir = mover->widener->ir;
    if (mover->access->pattern == ACCESS_INTERLEAVED) {
        store_vector(mover->widener, mover->access, stream, structure_address(mover, first_lane));
        return;
    }
    for (unsigned lane = 0; lane < mover->lanes; lane++)
        store_vector(mover->widener, mover->access,
                     mover->period == 1
                         ? ir_member(ir, stream, lane)
                         : ir_slice(ir, stream, lane * mover->period, 1, mover->access->length),
                     structure_address(mover, first_lane + lane));
}

static struct mover plan_move(struct widener *widener, const struct access *access)
{
    struct mover mover = {widener, access, widener->tile.lanes, .period = 1};
    if (access->pattern == ACCESS_INTERLEAVED)
        mover.period = shape_of(widener->shapes, ir_address(access->leader)).stride / access->bytes;
    while (mover.period < access->length)
        mover.period *= 2;
    bool is_power_of_two = !(mover.period & (mover.period - 1));
    /* With mask registers comes a shuffle of two whole registers, which is all that pairs need, and
     * longer structures where a part is less than a register. */
    bool is_one_shuffle = access->pattern == ACCESS_INTERLEAVED &&
                          mover.period * mover.lanes * access->bytes * 8 <=
                              2 * widener->kernel->target->vector_bits &&
                          widener->kernel->target->has_mask_registers;
    if (is_power_of_two && mover.period > 1 && access->bytes >= 4 && !access->is_packed &&
        !is_one_shuffle)
        mover.chunk = CHUNK_BYTES / access->bytes;
    return mover;
}

static bool has_small_structures(const struct access *access)
{
    return access->pattern != ACCESS_INTERLEAVED && access->length > 1 &&
           access->length * access->bytes < sizeof(uint32_t);
}

/* Each structure is made a word, since CPUs put those into lanes best. */
static void load_small_structures(const struct mover *mover, unsigned first_lane,
                                  LLVMValueRef *fields)
{
    struct widener *widener = mover->widener;
    struct ir *ir = widener->ir;
    const struct access *access = mover->access;
    LLVMTypeRef structure = ir_integer_type(ir, 8 * access->bytes * access->length);
    LLVMValueRef words = LLVMGetPoison(widened_type(widener, ir->i32));
    for (unsigned lane = 0; lane < mover->lanes; lane++) {
        LLVMValueRef load = ir_load(ir, structure, structure_address(mover, first_lane + lane), 1);
        copy_alias_tags(ir, access->leader, load);
        words = ir_with_member(ir, words, lane, ir_resize(ir, load, ir->i32));
    }
    words = ir_freeze(ir, words);
    for (unsigned i = 0; i < access->length; i++)
        fields[i] = element_of_words(widener, access, words,
                                     ir_constant(LLVMTypeOf(words), (int64_t)i * access->bytes));
}

static void load_structures(const struct mover *mover, struct lanes *values)
{
    for (unsigned p = 0; p < mover->widener->parts; p++) {
        LLVMValueRef fields[MOST_FIELDS] = {0};
        if (has_small_structures(mover->access))
            load_small_structures(mover, p * mover->lanes, fields);
        else
            split_stream(mover, load_stream(mover, p * mover->lanes), fields);
        for (unsigned i = 0; i < mover->access->length; i++)
            values[i].part[p] = fields[i];
    }
}

static void store_structures(const struct mover *mover, const struct lanes *values)
{
    for (unsigned p = 0; p < mover->widener->parts; p++) {
        LLVMValueRef fields[MOST_FIELDS] = {0};
        for (unsigned i = 0; i < mover->period; i++)
            fields[i] = values[i < mover->access->length ? i : 0].part[p];
        store_stream(mover, make_stream(mover, fields), p * mover->lanes);
    }
}

void move_access_group(struct widener *widener, const struct access *access, struct lanes *values)
{
    const struct mover mover = plan_move(widener, access);
    if (LLVMIsALoadInst(access->leader))
        load_structures(&mover, values);
    else
        store_structures(&mover, values);
}

/* The elements of a part's stream that belong to an active lane and are no gap. */
static LLVMValueRef stream_mask(const struct mover *mover, LLVMValueRef active)
{
    int indices[MOST_STREAM] = {0};
    for (unsigned i = 0; i < mover->period * mover->lanes; i++)
        indices[i] =
            (int)(mover->access->fields[i % mover->period] ? i / mover->period : mover->lanes);
    return ir_shuffle(mover->widener->ir, active, LLVMConstNull(LLVMTypeOf(active)), indices,
                      mover->period * mover->lanes);
}

void move_access_group_masked(struct widener *widener, const struct access *access,
                              struct lanes *values)
{
    struct mover mover = plan_move(widener, access);
    /* These CPUs shuffle across whole registers. */
    mover.chunk = 0;
    bool loads = LLVMIsALoadInst(access->leader);
    LLVMTypeRef type = LLVMVectorType(ir_access_type(access->leader), mover.period * mover.lanes);
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef fields[MOST_FIELDS] = {0};
        for (unsigned i = 0; !loads && i < mover.period; i++)
            fields[i] = access->fields[i]
                            ? values[i].part[p]
                            : LLVMGetPoison(widened_type(widener, ir_access_type(access->leader)));
        LLVMValueRef moved = move_masked(
            widener, access, type, structure_address(&mover, p * mover.lanes),
            loads ? NULL : make_stream(&mover, fields), stream_mask(&mover, widener->mask.part[p]));
        if (loads)
            split_stream(&mover, moved, fields);
        for (unsigned i = 0; loads && i < access->length; i++)
            values[i].part[p] = fields[i];
    }
}

/* Where inactive lanes load from, so that they take no branch. The start of an object will do,
 * since some lane finds a whole structure in it. */
static LLVMValueRef safe_place(struct widener *widener, const struct access *access)
{
    LLVMValueRef pointer = ir_address(access->leader);
    int64_t constant;
    if (is_narrow_address(widener->shapes, pointer) &&
        is_compact_object(widener->kernel,
                          bridge_strip_constant_offset(widener->ir->layout,
                                                       LLVMGetOperand(pointer, 0), &constant)))
        return ir_constant(widener->ir->i32,
                           (int64_t)access->leader_field * access->bytes - constant);
    return last_active_lane(widener, varying_part(widener, pointer));
}

static struct lanes with_inactive_lanes(struct widener *widener, LLVMValueRef value,
                                        LLVMValueRef filler)
{
    struct lanes lanes = lanes_of(widener, value);
    filler = ir_splat(widener->ir, filler, widener->tile.lanes);
    for (unsigned p = 0; p < widener->parts; p++)
        lanes.part[p] = mask_blend(widener, widener->mask.part[p], lanes.part[p], filler);
    return lanes;
}

static struct lanes repeat_last_active_lane(struct widener *widener, LLVMValueRef value)
{
    if (shape_is_uniform(shape_of(widener->shapes, value)))
        return lanes_of(widener, value);
    return with_inactive_lanes(widener, value, last_active_lane(widener, value));
}

/* Inactive lanes make the last active one's store again, which changes nothing and takes no branch.
 */
void move_access_group_by_lane(struct widener *widener, const struct access *access,
                               struct lanes *values)
{
    struct access scattered = *access;
    scattered.pattern = ACCESS_SCATTERED;
    struct mover mover = plan_move(widener, &scattered);
    LLVMValueRef places = varying_part(widener, ir_address(access->leader));
    if (mask_is_full(&widener->mask)) {
        move_access_group(widener, &scattered, values);
    } else if (LLVMIsALoadInst(access->leader)) {
        mover.places = with_inactive_lanes(widener, places, safe_place(widener, access));
        load_structures(&mover, values);
    } else {
        struct lanes repeated[MOST_FIELDS];
        mover.places = repeat_last_active_lane(widener, places);
        for (unsigned field = 0; field < access->length; field++)
            repeated[field] =
                repeat_last_active_lane(widener, LLVMGetOperand(access->fields[field], 0));
        store_structures(&mover, repeated);
    }
}
