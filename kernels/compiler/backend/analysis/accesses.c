#include "kernels/compiler/backend/analysis/accesses.h"

#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/patterns.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/ir/bridge.h"

/* How far to look for neighbours, in instructions, and the largest structure that is worth it. */
enum { MOST_DISTANCE = 200, MOST_STRUCTURE_BYTES = WEFT_COMPACT_REACH };

static bool packs_into_vectors(const struct ir *ir, LLVMTypeRef type)
{
    if (!ir_is_kind(type, LLVMIntegerTypeKind))
        return ir_is_kind(type, LLVMPointerTypeKind) ||
               (ir_is_float(type) && !ir_is_kind(type, LLVMVectorTypeKind));
    return ir_bits(ir, type) == 8 * ir_bytes(ir, type) && ir_bits(ir, type) <= 64;
}

static enum access_pattern pattern_of(const struct shapes *shapes, LLVMValueRef instruction)
{
    const struct ir *ir = &shapes->kernel->ir;
    struct shape address = shape_of(shapes, ir_address(instruction));
    int64_t bytes = (int64_t)ir_bytes(ir, ir_access_type(instruction));
    if (!ir_is_plain_access(instruction))
        return ACCESS_BY_LANE;
    if (LLVMIsALoadInst(instruction)
            ? shape_is_exact(shape_of(shapes, instruction))
            : shape_is_uniform(address) &&
                  shape_is_uniform(shape_of(shapes, LLVMGetOperand(instruction, 0))))
        return ACCESS_ROW_UNIFORM;
    if (!packs_into_vectors(ir, ir_access_type(instruction)))
        return ACCESS_BY_LANE;
    if (address.is_varying)
        return ACCESS_SCATTERED;
    if (address.stride == 0)
        return ACCESS_ROW_UNIFORM;
    if (address.stride == bytes || address.stride == -bytes)
        return address.stride > 0 ? ACCESS_CONTIGUOUS : ACCESS_REVERSED;
    bool is_dense = address.stride > 0 && address.stride % bytes == 0 &&
                    address.stride <= MOST_FIELDS * bytes && address.stride <= MOST_STRUCTURE_BYTES;
    return is_dense ? ACCESS_INTERLEAVED : ACCESS_SPACED;
}

/* Puts an access at a field, counted from the first so far, if the structure stays within `most`.
 */
static bool add_field(struct access *access, LLVMValueRef instruction, int64_t *first,
                      int64_t place, unsigned most)
{
    if ((place - *first) % access->bytes)
        return false;
    int64_t field = (place - *first) / access->bytes, shift = field < 0 ? -field : 0;
    if (field >= most || access->length + shift > most || (field >= 0 && access->fields[field]))
        return false;
    for (int64_t i = access->length + shift; shift && i-- > 0;)
        access->fields[i] = i >= shift ? access->fields[i - shift] : NULL;
    access->length = field >= access->length ? field + 1 : access->length + shift;
    access->fields[field + shift] = instruction;
    *first -= shift * access->bytes;
    return true;
}

/* Bytes around the variable part of a place. */
struct span {
    int64_t first, end;
};

static bool overlap(struct span a, struct span b)
{
    return a.first < b.end && b.first < a.end;
}

static struct span cover(struct span a, struct span b)
{
    return (struct span){a.first < b.first ? a.first : b.first, a.end > b.end ? a.end : b.end};
}

/* Returns false unless an instruction is a plain access at a constant distance from the place. */
static bool span_beside(const struct shapes *shapes, struct place place, LLVMValueRef instruction,
                        struct span *span)
{
    if (!ir_is_plain_access(instruction))
        return false;
    struct place there = place_of(shapes->kernel, instruction);
    *span = (struct span){there.constant,
                          there.constant +
                              (int64_t)ir_bytes(&shapes->kernel->ir, ir_access_type(instruction))};
    return places_are_related(there, place);
}

/* Two addresses a constant distance apart may still be spelled so that only one is seen to be
 * strided. Either may come to lead a group. */
static bool are_shaped_alike(const struct shapes *shapes, LLVMValueRef one, LLVMValueRef other)
{
    struct shape first = shape_of(shapes, ir_address(one));
    struct shape second = shape_of(shapes, ir_address(other));
    return first.is_varying == second.is_varying && first.stride == second.stride;
}

/* Loads move up to the first of them, and stores down to the last. They may pass accesses to other
 * bytes of the structure, as where its fields are updated one after another. */
static void find_neighbours(const struct shapes *shapes, const struct map *known,
                            struct access *access, unsigned most)
{
    const struct ir *ir = &shapes->kernel->ir;
    LLVMValueRef start = access->leader, other = start;
    bool loads = LLVMIsALoadInst(start);
    struct place place = place_of(shapes->kernel, start);
    struct span span, passed = {INT64_MAX, INT64_MIN};
    for (unsigned distance = 0; distance < MOST_DISTANCE && (other = LLVMGetNextInstruction(other));
         distance++) {
        bool is_beside = span_beside(shapes, place, other, &span);
        if (is_beside && ir_opcode(other) == ir_opcode(start) &&
            ir_access_type(other) == ir_access_type(start) && !map_get(known, other) &&
            same_alias_tags(ir, start, other) && are_shaped_alike(shapes, start, other) &&
            !overlap(span, passed) && add_field(access, other, &place.constant, span.first, most)) {
            access->leader = loads ? start : other;
            continue;
        }
        bool conflicts = bridge_writes_memory(other) || (!loads && bridge_reads_memory(other));
        if (!conflicts || !may_alias(ir, start, other))
            continue;
        /* A store that has an access group already may bring other fields down with it. */
        if (!is_beside || (loads && map_get(known, other)))
            return;
        if (loads)
            passed = cover(passed, span);
        else if (overlap(span,
                         (struct span){place.constant,
                                       place.constant + (int64_t)access->length * access->bytes}))
            return;
    }
}

bool access_has_fields(const struct access *access, unsigned first, unsigned count)
{
    for (unsigned field = first; field < first + count; field++)
        if (field >= access->length || !access->fields[field])
            return false;
    return true;
}

/* A store never rewrites what lies between its fields: it masks that out, or takes fewer. */
static void find_access_group(const struct shapes *shapes, const struct map *known,
                              struct access *access, unsigned most)
{
    const struct access alone = *access;
    find_neighbours(shapes, known, access, most);
    if (LLVMIsALoadInst(alone.leader))
        return;
    bool is_dense = alone.pattern == ACCESS_INTERLEAVED;
    access->is_sparse =
        !access_has_fields(access, 0, access->length) || (is_dense && access->length < most);
    if (!access->is_sparse || (is_dense && shapes->kernel->target->has_mask_registers))
        return;
    while (!access_has_fields(access, 0, access->length)) {
        unsigned fewer = access->length - 1;
        *access = alone;
        find_neighbours(shapes, known, access, fewer);
    }
    access->is_sparse = false;
    access->pattern = is_dense ? ACCESS_SPACED : alone.pattern;
}

static bool should_stream(const struct shapes *shapes, const struct access *access)
{
    LLVMValueRef pointer = ir_address(access->leader);
    int64_t stride = shape_of(shapes, pointer).stride;
    if (!shapes->kernel->facts.unread_arguments || !LLVMIsAStoreInst(access->leader) ||
        access->is_sparse ||
        (access->pattern != ACCESS_CONTIGUOUS && access->pattern != ACCESS_INTERLEAVED) ||
        stride * shapes->tile.columns % CACHE_LINE_BYTES || stride * shapes->tile.lanes % 16)
        return false;
    LLVMValueRef object = only_object(pointer);
    int argument = object ? object_argument(shapes->kernel, object) : -1;
    return argument >= 0 && argument < 64 && shapes->kernel->facts.unread_arguments >> argument & 1;
}

bool is_narrow_address(const struct shapes *shapes, LLVMValueRef pointer)
{
    return LLVMIsAGetElementPtrInst(pointer) &&
           LLVMGetGEPSourceElementType(pointer) == shapes->kernel->ir.i8 &&
           LLVMTypeOf(LLVMGetOperand(pointer, 1)) == shapes->kernel->ir.i32 &&
           shape_is_uniform(shape_of(shapes, LLVMGetOperand(pointer, 0)));
}

unsigned table_registers(const struct target *target, struct table table)
{
    return round_up(table.end - table.first, target->vector_bits / 8) / (target->vector_bits / 8);
}

/* Whether all that a load can reach fits in a few registers. Local memory needs no known size,
 * since it is padded. Permuting one register takes about as long as loading two lanes. */
static bool find_table(const struct shapes *shapes, struct access *access)
{
    const struct kernel *kernel = shapes->kernel;
    LLVMValueRef pointer = ir_address(access->leader);
    if (!kernel->target->natives[NATIVE_PERMUTE] || !LLVMIsALoadInst(access->leader) ||
        access->bytes > sizeof(uint32_t) || LLVMGetAlignment(access->leader) < access->bytes ||
        !is_narrow_address(shapes, pointer))
        return false;
    struct table table;
    table.object = bridge_strip_constant_offset(kernel->ir.layout, LLVMGetOperand(pointer, 0),
                                                &table.constant);
    struct range range = evolution_range(kernel_evolution(shapes->kernel, shapes->flow->function),
                                         LLVMGetOperand(pointer, 1));
    int64_t size = (int64_t)object_bytes(kernel, table.object);
    table.first = (table.constant + range.least) & -(int64_t)sizeof(uint32_t);
    table.end = table.constant + range.most + access->bytes;
    if (size) {
        table.first = table.first < 0 ? 0 : table.first;
        table.end = table.end > size ? size : table.end;
    } else if (table.object != LLVMGetParam(shapes->flow->function, PARAMETER_LOCAL_MEMORY)) {
        return false;
    }
    table.is_by_bytes = kernel->target->natives[NATIVE_BYTE_PERMUTE] && access->bytes == 1 &&
                        tile_width(shapes->tile) <= kernel->target->vector_bits / 8 &&
                        table.end - table.first <= UINT8_MAX + 1;
    access->table = table;
    unsigned registers = table_registers(kernel->target, table);
    return table.first < table.end && 2 * registers <= kernel->target->vector_bits / 32 &&
           2 * registers <= shapes->tile.lanes;
}

static void describe(const struct shapes *shapes, struct map *known, struct map *indices,
                     LLVMValueRef instruction)
{
    struct arena *arena = &shapes->kernel->arena;
    const struct ir *ir = &shapes->kernel->ir;
    const struct access alone = {.pattern = pattern_of(shapes, instruction),
                                 .leader = instruction,
                                 .bytes = ir_bytes(ir, ir_access_type(instruction)),
                                 .length = 1,
                                 .fields = {instruction}};
    struct access *access = ARENA_NEW(arena, struct access, 1);
    *access = alone;
    if (alone.pattern == ACCESS_SCATTERED && find_table(shapes, access)) {
        access->pattern = ACCESS_TABLE;
    } else if (alone.pattern >= ACCESS_INTERLEAVED && alone.pattern <= ACCESS_SCATTERED) {
        int64_t stride = shape_of(shapes, ir_address(instruction)).stride;
        unsigned most =
            alone.pattern == ACCESS_INTERLEAVED ? stride / alone.bytes : 16 / alone.bytes;
        find_access_group(shapes, known, access, most < MOST_FIELDS ? most : MOST_FIELDS);
    }
    for (unsigned field = 0; field < access->length; field++) {
        if (access->fields[field])
            map_put(arena, known, access->fields[field], access);
        if (access->fields[field] == access->leader)
            access->leader_field = field;
    }
    /* Its windows may reach into the padding. */
    LLVMValueRef pointer = ir_address(instruction);
    if (access->pattern == ACCESS_SCATTERED && LLVMIsALoadInst(instruction) &&
        is_narrow_address(shapes, pointer) && points_into_local_memory(pointer))
        access->fixed = find_fixed_pattern(shapes, indices, LLVMGetOperand(pointer, 1),
                                           access->bytes, access->length);
    access->streams = should_stream(shapes, access);
}

struct map find_accesses(const struct shapes *shapes)
{
    struct map known = {0}, indices = {0};
    FOR_BODY(instruction, shapes->flow->function)
        if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
            !map_get(&known, instruction))
            describe(shapes, &known, &indices, instruction);
    return known;
}
