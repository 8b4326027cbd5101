/* Questions about a target machine that LLVM's C API cannot answer. */
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

bool bridge_cpu_is_valid(LLVMTargetRef target, const char *triple, const char *cpu);
/* `features` is a list such as "+avx2,+fma". */
bool bridge_has_features(LLVMTargetMachineRef machine, const char *features);

#ifdef __cplusplus
}
#endif
