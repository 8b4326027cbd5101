/* Loads from a small table: all of it is loaded, and each lane picks its word by permutations. Any
 * index is harmless, so no mask is needed. */
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/widen/natives.h"
#include "kernels/compiler/backend/widen/widen.h"

enum { WORD_BYTES = 4, MOST_REGISTERS = 8 };

/* Reads nothing past the table's end. */
static LLVMValueRef load_register(struct widener *widener, const struct access *access,
                                  unsigned index)
{
    struct ir *ir = widener->ir;
    const struct table *table = &access->table;
    unsigned size = widener->kernel->target->vector_bits / 8;
    int64_t start = table->first + (int64_t)index * size;
    unsigned count = table->end - start < size ? table->end - start : size;
    LLVMValueRef bytes =
        ir_load(ir, LLVMVectorType(ir->i8, count),
                ir_offset_constant(ir, base_of(widener, table->object, 0), start), 1);
    /* Local memory beside the table may belong to another variable. */
    if (object_bytes(widener->kernel, table->object))
        copy_alias_tags(ir, access->leader, bytes);
    bytes = ir_freeze(ir, ir_slice(ir, bytes, 0, 1, size));
    return ir_bit_cast(ir, bytes, LLVMVectorType(ir->i32, size / WORD_BYTES));
}

/* The low bits of an index pick its lane, and the bits above those its register. The lanes are
 * words or bytes. */
static LLVMValueRef pick(struct kernel *kernel, const LLVMValueRef *registers, unsigned count,
                         LLVMValueRef indices)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef type = LLVMTypeOf(indices);
    unsigned bits = ir_bits(ir, ir_element_type(type));
    if (count == 1) {
        LLVMValueRef words = ir_bit_cast(ir, indices, LLVMTypeOf(registers[0]));
        words = native_apply(kernel, bits == 8 ? NATIVE_BYTE_PERMUTE : NATIVE_PERMUTE,
                             VALUES(registers[0], words));
        return ir_bit_cast(ir, words, type);
    }
    unsigned half = 1U << (31 - __builtin_clz(count - 1));
    unsigned bit = __builtin_ctz(half * LLVMGetVectorSize(type));
    LLVMValueRef low = pick(kernel, registers, half, indices);
    LLVMValueRef high = pick(kernel, registers + half, count - half, indices);
    LLVMValueRef is_high = ir_compare_constant(
        ir, LLVMIntSLT, ir_binary_constant(ir, LLVMShl, indices, bits - 1 - bit), 0);
    return ir_select(ir, is_high, high, low);
}

static LLVMValueRef pick_words(struct kernel *kernel, const LLVMValueRef *registers, unsigned count,
                               LLVMValueRef offsets)
{
    struct ir *ir = &kernel->ir;
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(offsets)),
             step = LLVMGetVectorSize(LLVMTypeOf(registers[0])), pieces = 0;
    LLVMValueRef words = ir_binary_constant(ir, LLVMLShr, offsets, 2), picked[MOST_WIDTH] = {0};
    for (unsigned first = 0; first < lanes; first += step)
        picked[pieces++] = pick(kernel, registers, count, ir_slice(ir, words, first, 1, step));
    return ir_slice(ir, ir_concatenate(ir, picked, pieces), 0, 1, lanes);
}

/* One register holds the offsets of the whole tile. Those of inactive lanes are frozen, since
 * poison would spread to the bytes of their word. */
static struct lanes pick_bytes(struct widener *widener, const LLVMValueRef *registers,
                               unsigned count, struct lanes offsets)
{
    struct ir *ir = widener->ir;
    unsigned lanes = widener->tile.lanes;
    for (unsigned p = 0; p < widener->parts; p++)
        offsets.part[p] =
            LLVMBuildTrunc(ir->builder, offsets.part[p], LLVMVectorType(ir->i8, lanes), "");
    LLVMValueRef all = ir_slice(ir, ir_concatenate(ir, offsets.part, widener->parts), 0, 1,
                                widener->kernel->target->vector_bits / 8);
    all = pick(widener->kernel, registers, count, ir_freeze(ir, all));
    for (unsigned p = 0; p < widener->parts; p++)
        offsets.part[p] = ir_slice(ir, all, p * lanes, 1, lanes);
    return offsets;
}

void look_up(struct widener *widener, const struct access *access)
{
    struct ir *ir = widener->ir;
    const struct table *table = &access->table;
    unsigned count = table_registers(widener->kernel->target, *table);
    LLVMValueRef registers[MOST_REGISTERS] = {0};
    for (unsigned i = 0; i < count; i++)
        registers[i] = load_register(widener, access, i);
    bind_object_bytes(widener->kernel, table->object);

    struct lanes places = lanes_of(widener, LLVMGetOperand(ir_address(access->leader), 1));
    struct lanes *result = &widened_of(widener, access->leader)->lanes;
    for (unsigned p = 0; p < widener->parts; p++)
        places.part[p] =
            ir_binary_constant(ir, LLVMAdd, places.part[p], table->constant - table->first);
    if (table->is_by_bytes)
        *result = pick_bytes(widener, registers, count, places);
    for (unsigned p = 0; !table->is_by_bytes && p < widener->parts; p++)
        result->part[p] = element_of_words(
            widener, access, pick_words(widener->kernel, registers, count, places.part[p]),
            places.part[p]);
}
