/* The back end's pipeline, top to bottom. */
#include "kernels/compiler/backend/emit/emit.h"
#include "kernels/compiler/backend/explain/report.h"
#include "kernels/compiler/backend/state/kernel.h"

#include <llvm-c/Analysis.h>
#include <stdio.h>
#include <stdlib.h>

#define PASS(name) {#name, name}

static const struct pass {
    const char *name;
    void (*run)(struct kernel *kernel);
} passes[] = {
    /* From the front end's module to one function that a work-item runs. */
    PASS(select_entry),
    PASS(link_builtins),
    PASS(find_source_function),
    PASS(mark_variables),
    PASS(remove_poison),
    PASS(make_divisions_safe),
    PASS(lower_variables),
    PASS(make_item_function),
    PASS(inline_functions),
    PASS(add_checks),
    PASS(lower_printf),
    PASS(lower_primitives),
    PASS(bind_arguments),
    PASS(tag_aliases),
    PASS(lower_local_objects),
    PASS(simplify),
    PASS(drop_passing_checks),
    PASS(place_tallies),
    PASS(doubt_alignment),
    /* From one work-item to a range of work-groups. */
    PASS(outline_retry_loops),
    PASS(index_private_pointers),
    PASS(repeat_marks),
    PASS(place_private_memory),
    PASS(cut_at_barriers),
    PASS(prepare_regions),
    PASS(plan_regions),
    PASS(widen_regions),
    PASS(lower_natives),
    PASS(lower_checks),
    PASS(make_coroutines),
    PASS(relax_atomics),
    PASS(make_work_group_function),
    PASS(settle_lines),
    PASS(export_code),
    PASS(optimize),
    PASS(legalize),
    PASS(spread_masks),
    PASS(declare_variables),
    PASS(locate_sources),
    PASS(report_code),
};

/* The file in which a step's output is kept, to free; or NULL if none is wanted. */
static char *dump_path(const struct kernel *kernel, unsigned step, const char *name,
                       const char *extension)
{
    const char *folder = kernel->request->dump_folder;
    char *path;
    if (!folder || asprintf(&path, "%s/%02u-%s.%s", folder, step, name, extension) < 0)
        return NULL;
    return path;
}

static void verify(struct kernel *kernel, const char *after)
{
    char *message = NULL;
    if (LLVMVerifyModule(kernel->ir.module, LLVMReturnStatusAction, &message))
        kernel_fail(kernel, "internal error: invalid IR after %s: %.2000s", after, message);
    LLVMDisposeMessage(message);
}

static void run_pass(struct kernel *kernel, unsigned step)
{
    ir_locate(&kernel->ir, NULL);
    passes[step].run(kernel);
    char *path = dump_path(kernel, step, passes[step].name, "ll"), *message = NULL;
    if (path)
        LLVMPrintModuleToFile(kernel->ir.module, path, &message);
    /* LLVM's passes trust their input, so what the vectorizer made is always checked. */
    if (path || passes[step].run == make_work_group_function)
        verify(kernel, passes[step].name);
    LLVMDisposeMessage(message);
    free(path);
}

static LLVMMemoryBufferRef emit(struct kernel *kernel)
{
    char *path = dump_path(kernel, COUNT_OF(passes), "emit", "s");
    LLVMMemoryBufferRef object = emit_object(kernel, path);
    free(path);
    return object;
}

LLVMMemoryBufferRef backend_compile(LLVMModuleRef module, const struct backend_request *request,
                                    char **message)
{
    size_t length;
    struct kernel kernel = {.request = request, .report = open_memstream(message, &length)};
    if (!kernel.report)
        abort();
    ir_init(&kernel.ir, module);
    kernel.target = target_find(request->cpu, !kernel_has_flag(&kernel, WEFT_VARIANT_UNOPTIMIZED));
    if (!kernel.target)
        kernel_fail(&kernel, "LLVM knows no CPU named '%s'", request->cpu ? request->cpu : "host");
    for (unsigned step = 0; step < COUNT_OF(passes) && !kernel.error; step++)
        run_pass(&kernel, step);
    LLVMMemoryBufferRef object = kernel.error ? NULL : emit(&kernel);
    fclose(kernel.report);
    if (kernel.error) {
        free(*message);
        *message = kernel.error;
    }
    ir_finish(&kernel.ir);
    arena_finish(&kernel.arena);
    return object;
}
