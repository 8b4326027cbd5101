#include "kernels/compiler/backend/target/target_bridge.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

bool bridge_cpu_is_valid(LLVMTargetRef target, const char *triple, const char *cpu)
{
    std::unique_ptr<MCSubtargetInfo> info(
        reinterpret_cast<const Target *>(target)->createMCSubtargetInfo(Triple(triple), "", ""));
    return info && info->isCPUStringValid(cpu);
}

bool bridge_has_features(LLVMTargetMachineRef machine, const char *features)
{
    return reinterpret_cast<TargetMachine *>(machine)->getMCSubtargetInfo()->checkFeatures(
        features);
}
