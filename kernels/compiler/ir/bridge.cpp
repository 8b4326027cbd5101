#include "kernels/compiler/ir/bridge.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/VectorTypeUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

bool bridge_load_reachable(LLVMModuleRef module, const LLVMValueRef *roots, size_t count)
{
    SetVector<Constant *> reached;
    auto reach_operands = [&](User &user) {
        for (Value *operand : user.operands())
            if (auto *constant = dyn_cast<Constant>(operand);
                constant && !isa<ConstantData>(constant))
                reached.insert(constant);
    };
    for (LLVMValueRef root : ArrayRef(roots, count))
        reached.insert(unwrap<Constant>(root));
    for (size_t i = 0; i < reached.size(); i++) {
        auto *function = dyn_cast<Function>(reached[i]);
        if (!function) {
            reach_operands(*reached[i]);
            continue;
        }
        if (errorToBool(function->materialize()))
            return false;
        for (Instruction &instruction : instructions(*function))
            reach_operands(instruction);
    }
    for (Function &function : *unwrap(module))
        if (!reached.contains(&function)) {
            function.deleteBody();
            function.setComdat(nullptr);
        }
    return !errorToBool(unwrap(module)->materializeAll());
}

namespace
{
struct OpaqueTypeRemapper final : ValueMapTypeRemapper {
    Type *remapType(Type *type) override
    {
        if (auto *opaque = dyn_cast<TargetExtType>(type)) {
            StringRef name = opaque->getName();
            bool is_memory = name.contains("Image") || name == "spirv.Pipe";
            unsigned space = name == "spirv.Sampler" ? 2 : is_memory ? 1 : 0;
            return PointerType::get(type->getContext(), space);
        }
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(remapType(part));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (type->isArrayTy())
            return ArrayType::get(parts[0], type->getArrayNumElements());
        if (type->isFunctionTy())
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(),
                                     type->isFunctionVarArg());
        return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
    }
};
} // namespace

void bridge_remap_opaque_types(LLVMModuleRef module)
{
    OpaqueTypeRemapper remapper;
    for (Function &old : make_early_inc_range(*unwrap(module))) {
        auto *type = cast<FunctionType>(remapper.remapType(old.getFunctionType()));
        if (type == old.getFunctionType())
            continue;
        Function *function = Function::Create(type, old.getLinkage(), "", old.getParent());
        function->copyAttributesFrom(&old);
        function->copyMetadata(&old, 0);
        function->takeName(&old);
        function->splice(function->begin(), &old);
        for (auto [from, to] : zip(old.args(), function->args())) {
            from.mutateType(to.getType());
            from.replaceAllUsesWith(&to);
        }
        old.replaceAllUsesWith(function);
        old.eraseFromParent();
    }
    ValueToValueMapTy values;
    ValueMapper mapper(values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &remapper);
    for (Function &function : *unwrap(module))
        for (Instruction &instruction : instructions(function))
            mapper.remapInstruction(instruction);
}

void bridge_expand_constant_users(LLVMValueRef global)
{
    convertUsersOfConstantsToInstructions(unwrap<Constant>(global));
}

/* LLVM's own pruning copy takes time for the whole function, however little of it is left. */
LLVMValueRef bridge_clone_function(LLVMValueRef function, LLVMValueRef parameter,
                                   LLVMValueRef constant)
{
    auto *old = unwrap<Function>(function);
    Function *clone = Function::Create(old->getFunctionType(), old->getLinkage(), old->getName(),
                                       old->getParent());
    clone->copyAttributesFrom(old);
    ValueToValueMapTy values;
    for (auto [from, to] : zip(old->args(), clone->args()))
        values[&from] = &from == unwrap(parameter) ? unwrap(constant) : &to;
    SetVector<BasicBlock *> reached;
    reached.insert(&old->getEntryBlock());
    auto *dispatch = dyn_cast<SwitchInst>(old->getEntryBlock().getTerminator());
    BasicBlock *start =
        dispatch && dispatch->getCondition() == unwrap(parameter)
            ? dispatch->findCaseValue(unwrap<ConstantInt>(constant))->getCaseSuccessor()
            : nullptr;
    if (start)
        reached.insert(start);
    for (size_t i = start != nullptr; i < reached.size(); i++)
        reached.insert_range(successors(reached[i]));
    SmallVector<BasicBlock *> copies;
    for (BasicBlock &block : *old)
        if (reached.contains(&block))
            values[&block] = copies.emplace_back(CloneBasicBlock(&block, values, "", clone));
    if (start)
        ReplaceInstWithInst(copies[0]->getTerminator(), BranchInst::Create(start));
    for (BasicBlock *copy : copies)
        for (PHINode &phi : copy->phis())
            phi.removeIncomingValueIf(
                [&](unsigned i) { return !reached.contains(phi.getIncomingBlock(i)); }, false);
    remapInstructionsInBlocks(copies, values);
    return wrap(clone);
}

static AttributeList shifted(LLVMContext &context, AttributeList attributes, unsigned by,
                             unsigned count)
{
    SmallVector<AttributeSet> parameters(by);
    for (unsigned i = 0; i < count; i++)
        parameters.push_back(attributes.getParamAttrs(i));
    return AttributeList::get(context, attributes.getFnAttrs(), attributes.getRetAttrs(),
                              parameters);
}

void bridge_prepend_parameters(LLVMValueRef first, const LLVMValueRef *functions, unsigned count)
{
    ArrayRef<Type *> leading = unwrap<Function>(first)->getFunctionType()->params();
    SmallVector<std::pair<Function *, Function *>> pairs;
    for (LLVMValueRef function : ArrayRef(functions, count)) {
        auto *old = unwrap<Function>(function);
        SmallVector<Type *> types(leading);
        append_range(types, old->getFunctionType()->params());
        Function *longer = Function::Create(FunctionType::get(old->getReturnType(), types, false),
                                            old->getLinkage(), "", old->getParent());
        longer->takeName(old);
        longer->setAttributes(
            shifted(old->getContext(), old->getAttributes(), leading.size(), old->arg_size()));
        longer->removeFnAttr(Attribute::Memory);
        longer->copyMetadata(old, 0);
        longer->splice(longer->begin(), old);
        for (Argument &parameter : old->args())
            parameter.replaceAllUsesWith(longer->getArg(leading.size() + parameter.getArgNo()));
        pairs.emplace_back(old, longer);
    }
    for (auto [old, longer] : pairs) {
        for (User *user : make_early_inc_range(old->users())) {
            auto *call = cast<CallInst>(user);
            SmallVector<Value *> arguments;
            for (unsigned i = 0; i < leading.size(); i++)
                arguments.push_back(call->getFunction()->getArg(i));
            append_range(arguments, call->args());
            CallInst *replacement = CallInst::Create(longer, arguments, "", call->getIterator());
            replacement->setAttributes(
                longer->getAttributes().removeFnAttributes(old->getContext()));
            replacement->setDebugLoc(call->getDebugLoc());
            call->replaceAllUsesWith(replacement);
            call->eraseFromParent();
        }
        old->eraseFromParent();
    }
}

bool bridge_is_irreducible(LLVMValueRef function)
{
    Function *body = unwrap<Function>(function);
    ReversePostOrderTraversal<const Function *> order(body);
    return containsIrreducibleCFG<const BasicBlock *>(order, LoopInfo(DominatorTree(*body)));
}

LLVMBasicBlockRef bridge_split_block(LLVMValueRef instruction)
{
    auto *first = unwrap<Instruction>(instruction);
    return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMValueRef bridge_outline_block(LLVMBasicBlockRef block)
{
    CodeExtractorAnalysisCache cache(*unwrap(block)->getParent());
    return wrap(CodeExtractor(unwrap(block)).extractCodeRegion(cache));
}

LLVMBasicBlockRef bridge_repeat_loop(LLVMBasicBlockRef block)
{
    BasicBlock *loop = unwrap(block);
    BasicBlock *before = *find_if(predecessors(loop), [&](auto *from) { return from != loop; });
    BasicBlock *exit = *find_if(successors(loop), [&](auto *to) { return to != loop; });
    ValueToValueMapTy values;
    BasicBlock *copy = CloneBasicBlock(loop, values, "", loop->getParent());
    copy->setName("partition");
    values[loop] = copy;
    values[exit] = before->splitBasicBlock(before->getTerminator());
    before->getTerminator()->setSuccessor(0, copy);
    remapInstructionsInBlocks(copy, values);
    return wrap(copy);
}

LLVMValueRef bridge_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    return wrap(SplitBlockPredecessors(unwrap(to), unwrap(from), "")->getTerminator());
}

bool bridge_reads_memory(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

bool bridge_writes_memory(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

bool bridge_is_speculatable(LLVMValueRef instruction)
{
    return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

bool bridge_is_same_operation(LLVMValueRef one, LLVMValueRef other)
{
    auto *first = unwrap<Instruction>(one), *second = unwrap<Instruction>(other);
    auto *call = dyn_cast<CallInst>(first);
    return first->isSameOperationAs(second) && first->hasSameSubclassOptionalData(second) &&
           (!call || call->getCalledOperand() == cast<CallInst>(second)->getCalledOperand());
}

bool bridge_comes_later(LLVMValueRef value, LLVMValueRef instruction)
{
    auto *made = dyn_cast<Instruction>(unwrap(value));
    auto *here = unwrap<Instruction>(instruction);
    return made && made->getParent() == here->getParent() && !made->comesBefore(here);
}

void bridge_drop_poison_flags(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
    unwrap<Instruction>(instruction)->dropUBImplyingAttrsAndMetadata();
}

void bridge_set_type(LLVMValueRef instruction, LLVMTypeRef type)
{
    unwrap(instruction)->mutateType(unwrap(type));
}

void bridge_lower_atomic(LLVMValueRef instruction)
{
    if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(unwrap(instruction)))
        lowerAtomicCmpXchgInst(exchange);
    else
        lowerAtomicRMWInst(unwrap<AtomicRMWInst>(instruction));
}

bool bridge_operand_stays_scalar(LLVMValueRef call, unsigned operand)
{
    return isVectorIntrinsicWithScalarOpAtArg(unwrap<CallInst>(call)->getIntrinsicID(), operand,
                                              nullptr);
}

LLVMValueRef bridge_vector_intrinsic(LLVMValueRef call, unsigned lanes)
{
    auto *scalar = unwrap<CallInst>(call);
    Intrinsic::ID id = scalar->getIntrinsicID();
    if ((!isTriviallyScalarizable(id, nullptr) && id != Intrinsic::arithmetic_fence) ||
        scalar->getType()->isVectorTy())
        return nullptr;
    ElementCount count = ElementCount::getFixed(lanes);
    SmallVector<Type *> parameters;
    for (unsigned i = 0; i < scalar->arg_size(); i++) {
        Type *type = scalar->getArgOperand(i)->getType();
        parameters.push_back(bridge_operand_stays_scalar(call, i) ? type : toVectorTy(type, count));
    }
    auto *type = FunctionType::get(toVectorizedTy(scalar->getType(), count), parameters, false);
    SmallVector<Type *> overloads;
    if (!Intrinsic::getIntrinsicSignature(id, type, overloads))
        return nullptr;
    return wrap(Intrinsic::getOrInsertDeclaration(scalar->getModule(), id, overloads));
}

bool bridge_offset_of(LLVMTargetDataRef layout, LLVMValueRef gep, struct bridge_offset *offset)
{
    SmallMapVector<Value *, APInt, 4> terms;
    APInt constant(64, 0);
    auto *address = dyn_cast<GEPOperator>(unwrap(gep));
    if (!address || !address->collectOffset(*unwrap(layout), 64, terms, constant) ||
        terms.size() > BRIDGE_MOST)
        return false;
    *offset = {constant.getSExtValue(), 0, {}, {}};
    for (auto &[index, scale] : terms) {
        offset->indices[offset->count] = wrap(index);
        offset->scales[offset->count++] = scale.getSExtValue();
    }
    return true;
}

LLVMValueRef bridge_strip_constant_offset(LLVMTargetDataRef layout, LLVMValueRef pointer,
                                          int64_t *offset)
{
    APInt sum(64, 0);
    Value *base = unwrap(pointer)->stripAndAccumulateConstantOffsets(*unwrap(layout), sum, true);
    *offset = sum.getSExtValue();
    return wrap(base);
}

unsigned bridge_underlying_objects(LLVMValueRef pointer, LLVMValueRef objects[BRIDGE_MOST])
{
    SmallVector<const Value *, BRIDGE_MOST> found;
    getUnderlyingObjects(unwrap(pointer), found, nullptr, 0);
    if (found.size() > BRIDGE_MOST)
        return 0;
    for (size_t i = 0; i < found.size(); i++)
        objects[i] = wrap(found[i]);
    return found.size();
}
