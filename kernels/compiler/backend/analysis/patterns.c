#include "kernels/compiler/backend/analysis/patterns.h"

#include <stdlib.h>

enum { MOST_ITEMS = 1024, MOST_DEPTH = 16, MOST_REGISTERS = 4 };

/* An integer's low bits in each work-item of a plane of the group. */
struct values {
    enum { UNKNOWN, UP_TO_A_TERM, EXACT } kind; /* the term is the same along a row */
    uint32_t *of;
};

/* Negative where there is no result. */
static int64_t apply(LLVMOpcode opcode, uint32_t a, uint32_t b)
{
    const int64_t none = -1;
    switch (opcode) {
    case LLVMAdd:
        return a + b;
    case LLVMSub:
        return a - b;
    case LLVMMul:
        return (int64_t)((uint64_t)a * b & UINT32_MAX);
    case LLVMAnd:
        return a & b;
    case LLVMOr:
        return a | b;
    case LLVMXor:
        return a ^ b;
    case LLVMShl:
        return b < 32 ? a << b : none;
    case LLVMLShr:
        return b < 32 ? a >> b : none;
    case LLVMUDiv:
        return b ? a / b : none;
    case LLVMURem:
        return b ? a % b : none;
    default:
        return none;
    }
}

static const struct values *values_of(const struct shapes *shapes, struct map *known,
                                      LLVMValueRef value, unsigned depth)
{
    const struct kernel *kernel = shapes->kernel;
    struct values *values = map_get(known, value);
    if (values)
        return values;
    unsigned row = kernel_item_count(kernel, 0), items = row * kernel_item_count(kernel, 1);
    values = map_ensure(&shapes->kernel->arena, known, value, sizeof *values);
    values->of = ARENA_NEW(&shapes->kernel->arena, uint32_t, items);
    int64_t constant = 0;
    bool is_x = value == LLVMGetParam(shapes->flow->function, PARAMETER_LOCAL_ID);
    bool is_y = value == LLVMGetParam(shapes->flow->function, PARAMETER_LOCAL_ID + 1);
    if (is_x || is_y || ir_is_constant(value, &constant)) {
        values->kind = EXACT;
        for (unsigned i = 0; i < items; i++)
            values->of[i] = is_x ? i % row : is_y ? i / row : (uint32_t)constant;
    } else if (LLVMIsABinaryOperator(value) && LLVMTypeOf(value) == kernel->ir.i32 &&
               depth < MOST_DEPTH) {
        const struct values *a = values_of(shapes, known, LLVMGetOperand(value, 0), depth + 1);
        const struct values *b = values_of(shapes, known, LLVMGetOperand(value, 1), depth + 1);
        LLVMOpcode opcode = ir_opcode(value);
        bool is_linear =
            opcode == LLVMAdd || opcode == LLVMSub ||
            ((opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstant(LLVMGetOperand(value, 1)));
        values->kind = a->kind < b->kind ? a->kind : b->kind;
        for (unsigned i = 0; i < items && values->kind; i++) {
            int64_t result = apply(opcode, a->of[i], b->of[i]);
            values->of[i] = (uint32_t)result;
            if (result < 0 || (values->kind != EXACT && !is_linear))
                values->kind = UNKNOWN;
        }
    }
    struct shape shape = shape_of(shapes, value);
    if (!values->kind && shape_is_exact(shape)) {
        values->kind = UP_TO_A_TERM;
        for (unsigned i = 0; i < items; i++)
            values->of[i] = i % row * (uint32_t)shape.stride;
    }
    return values;
}

/* Opens a window at the lowest element that none holds yet. */
static struct fixed_pattern cover(const int *places, unsigned lanes, unsigned length)
{
    struct fixed_pattern pattern = {.window_length = length};
    for (int end = INT32_MIN;; pattern.window_count++) {
        int start = INT32_MAX;
        for (unsigned lane = 0; lane < lanes; lane++)
            start = places[lane] >= end && places[lane] < start ? places[lane] : start;
        if (start == INT32_MAX)
            return pattern;
        pattern.starts[pattern.window_count] = start;
        end = start + (int)length;
        for (unsigned lane = 0; lane < lanes; lane++)
            if (places[lane] >= start && places[lane] < end)
                pattern.picks[lane] = (int)(pattern.window_count * length) + places[lane] - start;
    }
}

const struct fixed_pattern *find_fixed_pattern(const struct shapes *shapes, struct map *known,
                                               LLVMValueRef offset, unsigned bytes, unsigned fields)
{
    struct kernel *kernel = shapes->kernel;
    unsigned lanes = shapes->tile.lanes, row = kernel_item_count(kernel, 0);
    unsigned items = row * kernel_item_count(kernel, 1);
    if (shapes->tile.dimension || !items || items > MOST_ITEMS || row % lanes ||
        lanes * fields > MOST_WIDTH)
        return NULL;
    const struct values *values = values_of(shapes, known, offset, 0);
    int places[MOST_WIDTH] = {0};
    for (unsigned i = 0; i < items; i++) {
        int32_t distance = (int32_t)(values->of[i] - values->of[i - i % lanes]);
        if (!values->kind || distance % (int)bytes || llabs(distance) > WEFT_COMPACT_LIMIT ||
            (i >= lanes && places[i % lanes] != distance / (int)bytes))
            return NULL;
        places[i % lanes] = distance / (int)bytes;
    }
    for (unsigned i = lanes; i < lanes * fields; i++)
        places[i] = places[i - lanes] + 1;
    struct fixed_pattern *best = ARENA_NEW(&kernel->arena, struct fixed_pattern, 1);
    *best = cover(places, lanes * fields, 1);
    for (unsigned length = 2; length <= lanes; length *= 2) {
        struct fixed_pattern other = cover(places, lanes * fields, length);
        if (other.window_count < best->window_count &&
            other.window_count * length <= MOST_REGISTERS * lanes)
            *best = other;
    }
    return fields == 1 || 2 * best->window_count <= lanes ? best : NULL;
}
