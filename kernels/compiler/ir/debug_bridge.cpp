#include "kernels/compiler/ir/debug_bridge.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

using namespace llvm;

void bridge_strip_debug_information(LLVMValueRef function)
{
    stripDebugInfo(*unwrap<Function>(function));
}

void bridge_describe_function(LLVMValueRef function, LLVMMetadataRef like)
{
    auto *described = unwrap<Function>(function);
    auto *model = unwrap<DISubprogram>(like);
    DIBuilder builder(*described->getParent(), false, model->getUnit());
    described->setSubprogram(builder.createFunction(
        model->getFile(), described->getName(), "", model->getFile(), model->getLine(),
        builder.createSubroutineType(builder.getOrCreateTypeArray({})), model->getLine(),
        DINode::FlagArtificial, DISubprogram::SPFlagDefinition));
    builder.finalizeSubprogram(described->getSubprogram());
}

void bridge_drop_linkage_names(LLVMModuleRef module)
{
    for (Function &function : *unwrap(module))
        if (DISubprogram *subprogram = function.getSubprogram())
            subprogram->replaceLinkageName(nullptr);
}

void bridge_move_files(LLVMModuleRef module, bridge_file_mover *move, void *state)
{
    DebugInfoFinder finder;
    finder.processModule(*unwrap(module));
    SmallSetVector<DIFile *, 8> files;
    for (DICompileUnit *unit : finder.compile_units())
        files.insert(unit->getFile());
    for (DISubprogram *subprogram : finder.subprograms())
        files.insert(subprogram->getFile());
    for (DIScope *scope : finder.scopes())
        files.insert(scope->getFile());
    const unsigned name_operand = 0;
    for (DIFile *file : files)
        if (const char *path = file ? move(state, wrap(file)) : nullptr)
            file->replaceOperandWith(name_operand, MDString::get(file->getContext(), path));
}

bool bridge_take_declaration(LLVMValueRef instruction, bridge_variable *variable)
{
    for (DbgVariableRecord &record :
         filterDbgVars(unwrap<Instruction>(instruction)->getDbgRecordRange()))
        if (record.isDbgDeclare() && record.getAddress()) {
            *variable = {wrap(record.getAddress()), wrap(record.getVariable()),
                         wrap(record.getDebugLoc().get())};
            record.eraseFromParent();
            return true;
        }
    return false;
}

void bridge_drop_debug_records(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropDbgRecords();
}

void bridge_declare_indirectly(LLVMValueRef instruction, bridge_variable variable)
{
    auto *place = unwrap<Instruction>(instruction);
    DIBuilder builder(*place->getModule());
    builder.insertDeclare(unwrap(variable.address), unwrap<DILocalVariable>(variable.description),
                          builder.createExpression({dwarf::DW_OP_deref}),
                          unwrap<DILocation>(variable.location), place->getIterator());
}

static LLVMMetadataRef local_variable(DIBuilder &builder, StringRef name, DIType *type,
                                      LLVMMetadataRef subprogram)
{
    auto *scope = unwrap<DISubprogram>(subprogram);
    return wrap(builder.createAutoVariable(scope, name, scope->getFile(), scope->getLine(), type));
}

static DIGlobalVariable *take_description(GlobalVariable &global)
{
    auto *described =
        cast_or_null<DIGlobalVariableExpression>(global.getMetadata(LLVMContext::MD_dbg));
    global.eraseMetadata(LLVMContext::MD_dbg);
    return described ? described->getVariable() : nullptr;
}

LLVMMetadataRef bridge_describe_as_local(LLVMValueRef global, LLVMMetadataRef subprogram)
{
    DIGlobalVariable *variable = take_description(*unwrap<GlobalVariable>(global));
    if (!variable || variable->getName().empty())
        return nullptr;
    /* The unit would still list it, as a second variable of this name with no place. */
    for (DICompileUnit *unit : unwrap<GlobalVariable>(global)->getParent()->debug_compile_units()) {
        SmallVector<Metadata *> others;
        for (DIGlobalVariableExpression *listed : unit->getGlobalVariables())
            if (listed->getVariable() != variable)
                others.push_back(listed);
        unit->replaceGlobalVariables(MDTuple::get(unit->getContext(), others));
    }
    DIBuilder builder(*unwrap<GlobalVariable>(global)->getParent());
    return local_variable(builder, variable->getName(), variable->getType(), subprogram);
}

LLVMMetadataRef bridge_describe_ids(LLVMModuleRef module, const char *name,
                                    LLVMMetadataRef subprogram)
{
    const uint64_t bits = 64, count = 3;
    DIBuilder builder(*unwrap(module));
    DIType *type = builder.createArrayType(
        count * bits, 0, builder.createBasicType("size_t", bits, dwarf::DW_ATE_unsigned),
        builder.getOrCreateArray({builder.getOrCreateSubrange(0, count)}));
    return local_variable(builder, name, type, subprogram);
}

void bridge_flatten_description(LLVMValueRef global)
{
    auto *described = unwrap<GlobalVariable>(global);
    LLVMContext &context = described->getContext();
    if (DIGlobalVariable *variable = take_description(*described))
        described->addDebugInfo(
            DIGlobalVariableExpression::get(context, variable, DIExpression::get(context, {})));
}

const char *bridge_variable_name(LLVMValueRef value, size_t *length)
{
    SmallVector<DbgVariableRecord *> records;
    findDbgValues(unwrap(value), records);
    /* A variable that is only computed from the value does not hold it. */
    for (DbgVariableRecord *record : records)
        if (!record->hasArgList() && !record->getExpression()->isImplicit()) {
            StringRef name = record->getVariable()->getName();
            *length = name.size();
            return name.data();
        }
    return nullptr;
}
