#include "kernels/compiler/ir/evolution.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

struct evolution {
    DominatorTree dominators;
    LoopInfo loops;
    TargetLibraryInfoImpl library_table;
    TargetLibraryInfo library;
    AssumptionCache assumptions;
    ScalarEvolution scalars;
    DenseMap<const SCEV *, const SCEV *> low_words;

    explicit evolution(Function &function)
        : dominators(function), loops(dominators),
          library_table(function.getParent()->getTargetTriple()), library(library_table),
          assumptions(function), scalars(function, library, assumptions, dominators, loops)
    {
    }

    /* LLVM stops at an extension unless it can rule out wrapping, which the low bits do not need.
     */
    const SCEV *low_word(const SCEV *value)
    {
        if (const SCEV *known = low_words.lookup(value))
            return known;
        Type *word = Type::getInt32Ty(scalars.getContext());
        SmallVector<const SCEV *> operands;
        auto *cast = dyn_cast<SCEVIntegralCastExpr>(value);
        if (isa<SCEVAddExpr, SCEVMulExpr, SCEVAddRecExpr>(value) && bits(value) >= 32)
            for (const SCEV *operand : value->operands())
                operands.push_back(low_word(operand));
        const SCEV *result;
        if (cast && bits(cast) >= 32 && bits(cast->getOperand()) >= 32)
            result = low_word(cast->getOperand());
        else if (operands.empty())
            result = scalars.getTruncateOrSignExtend(value, word);
        else if (auto *recurrence = dyn_cast<SCEVAddRecExpr>(value))
            result = scalars.getAddRecExpr(operands, recurrence->getLoop(), SCEV::FlagAnyWrap);
        else
            result = isa<SCEVAddExpr>(value) ? scalars.getAddExpr(operands)
                                             : scalars.getMulExpr(operands);
        return low_words[value] = result;
    }

    uint64_t bits(const SCEV *value) const
    {
        return scalars.getTypeSizeInBits(value->getType());
    }

    /* NULL unless the step is the same in each round. */
    const SCEV *step(const Loop *loop, Value *value, bool is_modular)
    {
        const SCEV *offset = scalars.getSCEV(value);
        if (value->getType()->isPointerTy()) {
            if (!scalars.isLoopInvariant(scalars.getPointerBase(offset), loop))
                return nullptr;
            offset = scalars.removePointerBase(offset);
        }
        offset = is_modular ? low_word(offset) : offset;
        if (scalars.isLoopInvariant(offset, loop))
            return scalars.getZero(offset->getType());
        auto *recurrence = dyn_cast<SCEVAddRecExpr>(offset);
        bool is_linear = recurrence && recurrence->getLoop() == loop && recurrence->isAffine();
        return is_linear ? recurrence->getStepRecurrence(scalars) : nullptr;
    }

    LLVMValueRef make(const Loop *loop, const SCEV *value)
    {
        Instruction *end = loop->getLoopPreheader()->getTerminator();
        SCEVExpander expander(scalars, "");
        expander.disableCanonicalMode();
        if (!value || !scalars.isLoopInvariant(value, loop) ||
            !expander.isSafeToExpandAt(value, end))
            return nullptr;
        return wrap(expander.expandCodeFor(value, value->getType(), end));
    }
};

evolution *evolution_create(LLVMValueRef function)
{
    return new evolution(*unwrap<Function>(function));
}

void evolution_destroy(evolution *evolution)
{
    delete evolution;
}

void evolution_visit_loops(evolution *evolution, loop_visitor *visit, void *state)
{
    for (Loop *loop : evolution->loops.getLoopsInPreorder())
        visit(state, reinterpret_cast<LLVMBasicBlockRef const *>(loop->getBlocks().data()),
              loop->getNumBlocks(),
              {evolution->scalars.getSmallConstantTripCount(loop),
               evolution->scalars.getSmallConstantMaxTripCount(loop)});
}

range evolution_range(evolution *evolution, LLVMValueRef integer)
{
    ConstantRange bounds =
        evolution->scalars.getSignedRange(evolution->scalars.getSCEV(unwrap(integer)));
    return {bounds.getSignedMin().getSExtValue(), bounds.getSignedMax().getSExtValue()};
}

unsigned evolution_low_zeros(evolution *evolution, LLVMValueRef integer)
{
    return evolution->scalars.getMinTrailingZeros(evolution->scalars.getSCEV(unwrap(integer)));
}

/* The constant term of a sum or of a recurrence's start, or NULL. */
static const SCEVConstant *constant_term(const SCEV *value)
{
    while (isa<SCEVAddExpr, SCEVAddRecExpr>(value)) {
        auto inner = find_if(value->operands(), IsaPred<SCEVAddRecExpr>);
        bool is_first = isa<SCEVAddRecExpr>(value) || isa<SCEVConstant>(value->operands()[0]) ||
                        inner == value->operands().end();
        value = is_first ? value->operands()[0] : *inner;
    }
    return dyn_cast<SCEVConstant>(value);
}

place evolution_place(evolution *evolution, LLVMValueRef pointer, bool is_modular)
{
    ScalarEvolution &scalars = evolution->scalars;
    const SCEV *address = scalars.getSCEV(unwrap(pointer)),
               *offset = scalars.removePointerBase(address);
    offset = is_modular ? evolution->low_word(offset) : offset;
    const SCEVConstant *constant = constant_term(offset);
    return {scalars.getPointerBase(address),
            constant ? scalars.getMinusSCEV(offset, constant) : offset,
            constant ? constant->getAPInt().getSExtValue() : 0};
}

step evolution_step(evolution *evolution, LLVMBasicBlockRef header, LLVMValueRef value)
{
    const SCEV *step =
        evolution->scalars.isSCEVable(unwrap(value)->getType())
            ? evolution->step(evolution->loops.getLoopFor(unwrap(header)), unwrap(value), true)
            : nullptr;
    if (auto *constant = dyn_cast_or_null<SCEVConstant>(step))
        return {step::STEP_CONSTANT, constant->getAPInt().getSExtValue()};
    return {step ? step::STEP_INVARIANT : step::STEP_IRREGULAR, 0};
}

LLVMValueRef evolution_make_step(evolution *evolution, LLVMBasicBlockRef header, LLVMValueRef value,
                                 bool is_modular)
{
    const Loop *loop = evolution->loops.getLoopFor(unwrap(header));
    return evolution->make(loop, evolution->step(loop, unwrap(value), is_modular));
}

LLVMValueRef evolution_make_first(evolution *evolution, LLVMBasicBlockRef header,
                                  LLVMValueRef value)
{
    ScalarEvolution &scalars = evolution->scalars;
    const Loop *loop = evolution->loops.getLoopFor(unwrap(header));
    LoopToScevMapT rounds{{loop, scalars.getZero(Type::getInt64Ty(scalars.getContext()))}};
    return evolution->make(
        loop, SCEVLoopAddRecRewriter::rewrite(scalars.getSCEV(unwrap(value)), rounds, scalars));
}

LLVMValueRef evolution_make_repeats(evolution *evolution, LLVMBasicBlockRef header)
{
    const Loop *loop = evolution->loops.getLoopFor(unwrap(header));
    const SCEV *count = evolution->scalars.getBackedgeTakenCount(loop);
    return isa<SCEVCouldNotCompute>(count) ? nullptr : evolution->make(loop, count);
}

void evolution_ask_to_unroll(evolution *evolution, LLVMBasicBlockRef header, unsigned rounds)
{
    Loop *loop = evolution->loops.getLoopFor(unwrap(header));
    loop->setLoopID(nullptr);
    addStringMetadataToLoop(loop, "llvm.loop.unroll.count", rounds);
}
