/* Tells the back end which CPU the host process sees. That need not be the one that the compiler
 * sees: Valgrind and QEMU emulate a CPU with fewer instructions, and only for the host. */
#include "base/cpu.h"
#include "kernels/compiler/backend/backend.h"
#include "kernels/compiler/job.h"
#include "weft/protocol.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdlib.h>
#include <string.h>

/* A feature brings those that it implies, so the missing ones come last. */
static char *features_of(const struct cpu_identity *cpu, const char *base)
{
#define FEATURE(word, mask, llvm_name)                                                             \
    {                                                                                              \
        llvm_name, cpu->words[word] & (mask)                                                       \
    }
    const struct {
        const char *name;
        bool is_present;
    } features[] = {CPU_FEATURES(FEATURE)};
    struct buffer text = {0};
    buffer_print(&text, "%s", base);
    for (const char *sign = "+-"; *sign; sign++)
        for (size_t i = 0; i < sizeof features / sizeof *features; i++)
            if (features[i].is_present == (*sign == '+'))
                buffer_print(&text, ",%c%s", *sign, features[i].name);
    if (text.failed)
        abort();
    return text.data;
}

void host_describe(const struct job *job)
{
    static struct cpu host; /* a compiler serves one process */
    struct bytes seen = message_get(job->request, WEFT_REQUEST_HOST_CPU);
    struct cpu_identity theirs;
    if (host.name || seen.size != sizeof theirs)
        return;
    memcpy(&theirs, seen.data, sizeof theirs);
    /* LLVM knows more features than cpu.h, and the CPU's name, but can only ask this process. */
    char *own_features =
        !memcmp(&theirs, cpu_identity(), sizeof theirs) ? LLVMGetHostCPUFeatures() : NULL;
    host.name = own_features ? LLVMGetHostCPUName() : CPU_BASELINE;
    host.features = features_of(&theirs, own_features ? own_features : "");
    host.has_fast_gathers = message_number(job->request, WEFT_REQUEST_FAST_GATHERS);
    host.scalable_bits = 8 * cpu_scalable_bytes(&theirs);
    LLVMDisposeMessage(own_features);
    target_set_host(host);
}
