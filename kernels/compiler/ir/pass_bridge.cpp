/* LLVM's C API does not say whether passes changed anything, and sets up all analyses for each run.
 */
#include "kernels/compiler/ir/bridge.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <map>

using namespace llvm;

namespace
{
struct Managers {
    PassBuilder builder;
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager calls;
    ModuleAnalysisManager modules;

    explicit Managers(TargetMachine *machine) : builder(machine)
    {
        builder.registerLoopAnalyses(loops);
        builder.registerFunctionAnalyses(functions);
        builder.registerCGSCCAnalyses(calls);
        builder.registerModuleAnalyses(modules);
        builder.crossRegisterProxies(loops, functions, calls, modules);
    }

    template <typename Unit> bool run(Unit &unit, AnalysisManager<Unit> &analyses, StringRef text)
    {
        PassManager<Unit> passes;
        cantFail(builder.parsePassPipeline(passes, text));
        // A pass manager reports every analysis of its unit as preserved, so this one stands for
        // all.
        static AnalysisKey anything;
        bool changed = !passes.run(unit, analyses).getChecker(&anything).preserved();
        loops.clear(), functions.clear(), calls.clear(), modules.clear();
        return changed;
    }
};
} // namespace

bool bridge_run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMValueRef function,
                       const char *passes)
{
    static auto &known = *new std::map<LLVMTargetMachineRef, Managers>;
    Managers &managers =
        known.try_emplace(machine, reinterpret_cast<TargetMachine *>(machine)).first->second;
    return function ? managers.run(*unwrap<Function>(function), managers.functions, passes)
                    : managers.run(*unwrap(module), managers.modules, passes);
}
