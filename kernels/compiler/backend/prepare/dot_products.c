/* Finds the sums of four products of bytes that a CPU makes in one or a few instructions. They come
 * from the builtins of cl_khr_integer_dot_product, and as often from arithmetic that is written
 * out. */
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/prepare/passes.h"

enum { WORD_BYTES = 4, MOST_TERMS = 64 };

/* An integer that is a byte, extended. */
struct byte {
    LLVMValueRef value;
    LLVMValueRef word; /* that it was cut from, or NULL */
    unsigned place;
    bool is_signed;
};

/* A term of a sum. Only a product of bytes has factors, and the first of those has a word. */
struct term {
    LLVMValueRef value;
    struct byte factors[2];
};

struct sum {
    struct term terms[MOST_TERMS];
    unsigned count;
};

static bool has_constant(LLVMValueRef value, LLVMOpcode opcode, int64_t *constant)
{
    return ir_opcode(value) == opcode && ir_is_constant(LLVMGetOperand(value, 1), constant);
}

/* The eight bits of `source` from bit `shift` on. */
static struct byte cut_from(const struct ir *ir, LLVMValueRef source, int64_t shift,
                            struct byte byte)
{
    int64_t more;
    if (has_constant(source, LLVMLShr, &more) || has_constant(source, LLVMAShr, &more) ||
        has_constant(source, LLVMShl, &more)) {
        int64_t total = ir_opcode(source) == LLVMShl ? shift - more : shift + more;
        if (total >= 0 && total <= 24 && total % 8 == 0 && LLVMTypeOf(source) == ir->i32)
            return cut_from(ir, LLVMGetOperand(source, 0), total, byte);
    }
    byte.word = LLVMTypeOf(source) == ir->i32 ? source : NULL;
    byte.place = shift / 8;
    return byte;
}

static struct byte byte_of(const struct ir *ir, LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    struct byte byte = {value, .is_signed = opcode == LLVMSExt || opcode == LLVMAShr};
    int64_t constant;
    if (has_constant(value, LLVMAnd, &constant) && constant == UINT8_MAX)
        return cut_from(ir, LLVMGetOperand(value, 0), 0, byte);
    if ((has_constant(value, LLVMLShr, &constant) || has_constant(value, LLVMAShr, &constant)) &&
        constant == 24)
        return cut_from(ir, LLVMGetOperand(value, 0), 24, byte);
    if ((opcode != LLVMSExt && opcode != LLVMZExt) ||
        LLVMTypeOf(LLVMGetOperand(value, 0)) != ir->i8)
        return (struct byte){0};
    LLVMValueRef narrow = LLVMGetOperand(value, 0);
    return ir_opcode(narrow) == LLVMTrunc ? cut_from(ir, LLVMGetOperand(narrow, 0), 0, byte) : byte;
}

/* A product's first factor is cut from a varying word. The second has the same place in another
 * word, or else is shared by a row, so that scalar code can put a word together. */
static struct term term_of(const struct shapes *shapes, LLVMValueRef value)
{
    for (unsigned first = 0; first < 2 && ir_opcode(value) == LLVMMul; first++) {
        struct term term = {value,
                            {byte_of(&shapes->kernel->ir, LLVMGetOperand(value, first)),
                             byte_of(&shapes->kernel->ir, LLVMGetOperand(value, 1 - first))}};
        if (!term.factors[0].word || !term.factors[1].value ||
            !shape_of(shapes, term.factors[0].value).is_varying)
            continue;
        if (term.factors[1].word && term.factors[1].place == term.factors[0].place)
            return term;
        term.factors[1].word = NULL;
        if (shape_is_row_uniform(shape_of(shapes, term.factors[1].value)))
            return term;
    }
    return (struct term){.value = value};
}

static bool is_partial_sum(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return ir_opcode(value) == LLVMAdd && use && !LLVMGetNextUse(use) &&
           ir_opcode(LLVMGetUser(use)) == LLVMAdd &&
           LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(value);
}

/* `room` counts the additions that may still be taken apart. */
static void collect(const struct shapes *shapes, struct sum *sum, LLVMValueRef addition,
                    unsigned *room)
{
    --*room;
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef operand = LLVMGetOperand(addition, i);
        if (*room && is_partial_sum(operand))
            collect(shapes, sum, operand, room);
        else
            sum->terms[sum->count++] = term_of(shapes, operand);
    }
}

static bool go_together(const struct term *a, const struct term *b)
{
    for (unsigned i = 0; i < 2; i++)
        if (a->factors[i].word != b->factors[i].word ||
            a->factors[i].is_signed != b->factors[i].is_signed)
            return false;
    return true;
}

/* Finds a term for each place of a term's first word. */
static bool find_group(struct sum *sum, const struct term *term, struct term *group[WORD_BYTES])
{
    unsigned places = 0;
    for (unsigned i = 0; i < sum->count && term->factors[0].word; i++)
        if (go_together(term, &sum->terms[i])) {
            group[sum->terms[i].factors[0].place] = &sum->terms[i];
            places |= 1U << sum->terms[i].factors[0].place;
        }
    return places == (1U << WORD_BYTES) - 1;
}

static LLVMValueRef second_word(struct ir *ir, struct term *const group[WORD_BYTES])
{
    if (group[0]->factors[1].word)
        return group[0]->factors[1].word;
    LLVMValueRef word = NULL;
    for (unsigned place = 0; place < WORD_BYTES; place++) {
        LLVMValueRef bits =
            ir_binary_constant(ir, LLVMAnd, group[place]->factors[1].value, UINT8_MAX);
        bits = ir_binary_constant(ir, LLVMShl, bits, (int64_t)place * 8);
        word = word ? ir_binary(ir, LLVMOr, word, bits) : bits;
    }
    return word;
}

/* The terms of no group come first, since one of them is often what a loop carries. */
static bool rewrite(const struct shapes *shapes, LLVMValueRef addition)
{
    struct ir *ir = &shapes->kernel->ir;
    struct sum sum = {.count = 0};
    collect(shapes, &sum, addition, &(unsigned){MOST_TERMS - 1});
    LLVMValueRef operands[MOST_TERMS / WORD_BYTES][4], total = NULL;
    unsigned groups = 0;
    ir_before(ir, addition);
    for (unsigned i = 0; i < sum.count; i++) {
        struct term *group[WORD_BYTES], term = sum.terms[i];
        if (!find_group(&sum, &term, group))
            continue;
        operands[groups][1] = term.factors[0].word;
        operands[groups][2] = second_word(ir, group);
        operands[groups++][3] =
            ir_constant(ir->i32, term.factors[0].is_signed * DOT_FIRST_SIGNED |
                                     term.factors[1].is_signed * DOT_SECOND_SIGNED);
        for (unsigned place = 0; place < WORD_BYTES; place++)
            *group[place] = (struct term){0};
    }
    if (!groups)
        return false;
    for (unsigned i = 0; i < sum.count; i++)
        if (sum.terms[i].value)
            total = total ? ir_binary(ir, LLVMAdd, total, sum.terms[i].value) : sum.terms[i].value;
    for (unsigned i = 0; i < groups; i++) {
        operands[i][0] = total ? total : ir_constant(ir->i32, 0);
        total = intrinsic_call(ir, INTRINSIC_DOT, ir->i32, COUNT_OF(operands[i]), operands[i],
                               COUNT_OF(operands[i]));
    }
    LLVMReplaceAllUsesWith(addition, total);
    return true;
}

bool find_dot_products(struct kernel *kernel, const struct flow *flow)
{
    struct list additions = {0};
    bool has_bytes = false, any = false;
    FOR_BODY(instruction, flow->function) {
        if (LLVMTypeOf(instruction) != kernel->ir.i32)
            continue;
        has_bytes |= ir_opcode(instruction) == LLVMMul &&
                     byte_of(&kernel->ir, LLVMGetOperand(instruction, 0)).value;
        if (ir_opcode(instruction) == LLVMAdd && !is_partial_sum(instruction))
            list_append(&kernel->arena, &additions, instruction);
    }
    if (!has_bytes || !has_dot_product(kernel->target))
        return false;
    const struct shapes *shapes = shapes_of_sample_tile(kernel, flow, 0);
    FOR_EACH(LLVMValueRef, addition, additions)
        any |= rewrite(shapes, addition);
    return any;
}
