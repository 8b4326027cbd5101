/* Runs the table of passes, each through one wrapper. */
#include "kernels/compiler/backend/backend.h"

#include "base/os/clock.h"
#include "base/os/file.h"
#include "kernels/compiler/backend/contracts.h"
#include "kernels/compiler/backend/emit/emit.h"
#include "kernels/compiler/backend/pipeline.h"

#include <stdlib.h>
#include <string.h>

/* NULL past the end of the table. */
static const struct pass *pass_at(unsigned index, const struct stage **stage)
{
    for (*stage = stages; (*stage)->name; ++*stage)
        for (const struct pass *pass = (*stage)->passes; pass->name; pass++)
            if (!index--)
                return pass;
    return NULL;
}

bool backend_describe_pass(unsigned index, struct pass_description *description)
{
    const struct stage *stage;
    const struct pass *pass = pass_at(index, &stage);
    if (pass)
        *description = (struct pass_description){pass->name, stage->name, pass->flags & OPTIONAL};
    return pass;
}

static bool is_word(const char *text, size_t length, const char *prefix, const char *name)
{
    return length == strlen(prefix) + strlen(name) && !strncmp(text, prefix, strlen(prefix)) &&
           !strncmp(text + strlen(prefix), name, strlen(name));
}

const char *backend_parse_pass_options(const char *text, struct pass_options *options)
{
    static const char separators[] = ", \t";
    static const char *const choice_names[] = {WEFT_CHOICE_NAMES};
    for (size_t length; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        unsigned choice = 0;
        for (unsigned i = 0; i < WEFT_CHOICE_COUNT; i++)
            choice |= (unsigned)is_word(text, length, "", choice_names[i]) << i;
        options->choices |= choice;
        bool *flag = is_word(text, length, "", "verify")  ? &options->verifies
                     : is_word(text, length, "", "time")  ? &options->times
                     : is_word(text, length, "", "quick") ? &options->is_quick
                     : is_word(text, length, "", "trace") ? &options->traces
                                                          : NULL;
        struct pass_description pass;
        for (unsigned i = 0; backend_describe_pass(i, &pass); i++)
            if (pass.is_optional && is_word(text, length, "no-", pass.name))
                *(flag = &options->skips[i]) = true;
        if (flag)
            *flag = true;
        else if (!choice)
            return text;
    }
    return NULL;
}

static bool applies(const struct kernel *kernel, unsigned flags)
{
    bool is_unoptimized = kernel->facts.scalar_reason == SCALAR_QUICK ||
                          (kernel_has_flag(kernel, WEFT_VARIANT_UNOPTIMIZED) &&
                           !(flags & OR_LANES && kernel_needs_lanes(kernel)));
    return !(flags & FOR_VECTORS && kernel->facts.scalar_reason) &&
           !(flags & FOR_SPEED && is_unoptimized) &&
           (!(flags & FOR_CHECKS) || kernel_has_flag(kernel, WEFT_VARIANT_CHECKED)) &&
           (!(flags & FOR_LINES) || kernel_has_flag(kernel, WEFT_VARIANT_LINES));
}

static bool run_on_source(struct kernel *kernel, const struct pass *pass, struct region *region)
{
    if (!region->source || (pass->flags & AFTER_A_CHANGE && region->is_tidy) ||
        (pass->flags & FOR_LOOPS && (region->yields || region->source->loops.count == 1)))
        return false;
    bool changed = pass->run_on_source(kernel, region->source);
    if (changed)
        region->source = flow_build(kernel, region->source->function);
    region->is_tidy =
        pass->flags & AFTER_A_CHANGE || (region->is_tidy && (!changed || pass->flags & ONLY_HINTS));
    return changed;
}

/* NULL unless dumps are wanted. */
static char *dump_path(struct kernel *kernel, unsigned index, const char *name,
                       const char *extension)
{
    const char *folder = kernel->request->dump_folder;
    return folder ? arena_format(&kernel->arena, "%s/%02u-%s.%s", folder, index, name, extension)
                  : NULL;
}

static void require(struct kernel *kernel, const char *fault, const char *after)
{
    if (fault)
        kernel_fail(kernel, "internal error after %s: %s", after, fault);
}

static void run_pass(struct kernel *kernel, const struct pass *pass, unsigned index)
{
    const struct pass_options *options = &kernel->request->passes;
    if (options->skips[index] || !applies(kernel, pass->flags))
        return;
    uint64_t start = options->times ? clock_nanoseconds() : 0;
    ir_locate(&kernel->ir, NULL);
    bool changed = pass->run && pass->run(kernel);
    if (pass->run_on_instruction)
        FOR_MODULE(instruction, kernel->ir.module)
            changed |= pass->run_on_instruction(kernel, instruction);
    FOR_EACH(struct region *, region, kernel->plan.regions)
        changed |= pass->run_on_region ? pass->run_on_region(kernel, region)
                                       : pass->run_on_source && run_on_source(kernel, pass, region);
    if (changed)
        kernel_forget_evolution(kernel);
    if (options->times)
        fprintf(kernel->report, "%9.3f ms %s\n", (double)(clock_nanoseconds() - start) / 1e6,
                pass->name);
    if (!changed || kernel->error)
        return;
    if (options->traces)
        fprintf(kernel->report, "changed by %s\n", pass->name);
    char *path = dump_path(kernel, index, pass->name, "ll"), *message = NULL;
    if (path)
        LLVMPrintModuleToFile(kernel->ir.module, path, &message);
    LLVMDisposeMessage(message);
    if (options->verifies)
        require(kernel, check_ir(kernel), pass->name);
}

/* IR that has been through the first passes has an item function or else is finished code, of which
 * nothing more is known. */
static void resume(struct kernel *kernel)
{
    intrinsics_identify(kernel->ir.module, true);
    kernel_retarget(kernel);
    kernel->item = intrinsic_find(kernel->ir.module, INTRINSIC_ITEM);
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (!kernel->item && !LLVMIsDeclaration(function))
            kernel->work_group = function;
}

/* Returns the number of the first pass that was not reached. */
static unsigned run_passes(struct kernel *kernel)
{
    const struct pass_options *options = &kernel->request->passes;
    unsigned index = options->first;
    if (index)
        resume(kernel);
    const struct stage *stage;
    for (const struct pass *pass; !kernel->error && (!options->end || index < options->end) &&
                                  (pass = pass_at(index, &stage));
         index++) {
        run_pass(kernel, pass, index);
        if (!pass[1].name && !kernel->error &&
            (options->verifies || stage->check_contract == check_assembled))
            require(kernel, stage->check_contract(kernel), stage->name);
    }
    return index;
}

bool backend_compile(LLVMModuleRef module, const struct backend_request *request,
                     LLVMMemoryBufferRef *object, char **message)
{
    struct text_stream report;
    text_stream_open(&report);
    struct kernel kernel = {.request = request,
                            .memory = {.local_alignment = WEFT_ALIGNMENT, .private_alignment = 1},
                            .report = report.file};
    ir_init(&kernel.ir, module);
    kernel.target = target_find(request->cpu, !kernel_has_flag(&kernel, WEFT_VARIANT_UNOPTIMIZED));
    if (!kernel.target)
        kernel_fail(&kernel, "LLVM knows no CPU named '%s'", request->cpu ? request->cpu : "host");
    unsigned count = kernel.error ? 0 : run_passes(&kernel);
    if (object && !kernel.error) {
        uint64_t start = clock_nanoseconds();
        *object = emit_object(&kernel, dump_path(&kernel, count, "emit", "s"));
        if (request->passes.times)
            fprintf(kernel.report, "%9.3f ms LLVM's code generator\n",
                    (double)(clock_nanoseconds() - start) / 1e6);
    }
    if (request->is_quick)
        *request->is_quick = kernel.facts.scalar_reason == SCALAR_QUICK;
    text_stream_close(&report);
    *message = report.text;
    if (kernel.error) {
        free(*message);
        *message = kernel.error;
    }
    kernel_forget_evolution(&kernel);
    ir_finish(&kernel.ir);
    arena_finish(&kernel.arena);
    return !kernel.error;
}
