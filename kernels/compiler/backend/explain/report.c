/* Says in a line for each region how it runs, and under it why, with notes on source lines.
 * `weft explain` prints that, and the driver under WEFT_LOG=vectorizer. */
#include "kernels/compiler/backend/explain/report.h"

#include "kernels/compiler/backend/explain/notes.h"

#include <stdio.h>

static const char *name_of(const struct kernel *kernel)
{
    return kernel->request->kernel ? kernel->request->kernel : "variables";
}

void report_barriers(struct kernel *kernel)
{
    if (!kernel->notes.count)
        return;
    fprintf(kernel->report, "%s: barriers, with %llu bytes of private memory for each work-item\n",
            name_of(kernel), (unsigned long long)kernel->memory.private_bytes);
    notes_write(kernel);
}

static void begin_line(const struct kernel *kernel, const struct region *region)
{
    unsigned index = 0;
    while (kernel->plan.regions.items[index] != region)
        index++;
    fputs(name_of(kernel), kernel->report);
    if (index)
        fprintf(kernel->report, ", after barrier %u", index);
    fputs(": ", kernel->report);
}

/* What made vector code look slow. */
static void explain_scalar(struct kernel *kernel, const struct region *region)
{
    fprintf(kernel->report,
            "  why: an estimated %.1f cycles a work-item; vector code would have this:\n",
            region->cycles);
    const struct shapes *shapes =
        shapes_of_sample_tile(kernel, region->source, region->tile.dimension);
    struct map accesses = find_accesses(shapes);
    notes_of_region(shapes, &accesses);
    notes_write(kernel);
}

void report_scalar(struct kernel *kernel, const struct region *region)
{
    static const char *const reasons[] = {
        [SCALAR_ASKED_FOR] = "scalar, since width 1 was asked for",
        [SCALAR_UNOPTIMIZED] = "scalar, since it was built with -cl-opt-disable",
        [SCALAR_QUICK] = "scalar and not optimized, for one small launch",
        [SCALAR_HUGE] = "scalar, since the kernel is very large",
        [SCALAR_TINY_GROUPS] = "scalar, since its groups are tiny",
        [SCALAR_UNIFORM] = "once for each group",
        [SCALAR_MAY_WAIT] = "scalar, since a loop may wait for another work-item",
        [SCALAR_FASTER] = "scalar, which should be faster than vector code",
        [SCALAR_POSTPONED] = "scalar until it has run for a while, since it has very many branches",
    };
    begin_line(kernel, region);
    fprintf(kernel->report, "%s\n", reasons[region->scalar_reason]);
    if (region->source && kernel_has_flag(kernel, WEFT_VARIANT_EXPLAIN))
        explain_scalar(kernel, region);
}

static void explain_width(const struct kernel *kernel, const struct region *region)
{
    const char *reason = "the best tile by the cost model";
    if (kernel->request->variant.width)
        reason = "the nearest tile to the width that was asked for";
    else if (kernel_spreads_rounds(kernel))
        reason = "a batch of independent rounds";
    else if (region->is_in_lockstep)
        reason = "work-items may exchange data with no barrier, so the best tile of whole warps";
    else if (kernel->facts.uses_sub_groups)
        reason = "the best tile of whole sub-groups";
    fprintf(kernel->report, "  why: %s", reason);
    if (kernel_item_count(kernel, 0))
        fprintf(kernel->report, " in a group of %u by %u", kernel_item_count(kernel, 0),
                kernel_item_count(kernel, 1));
    fprintf(kernel->report,
            ", at an estimated %.1f cycles a work-item against %.1f one at a time\n",
            region->cycles, region->scalar_cycles);
}

static void count(const struct kernel *kernel, unsigned number, const char *what)
{
    if (number)
        fprintf(kernel->report, "; %s: %u", what, number);
}

void report_vector(const struct region *region, const struct shapes *shapes,
                   const struct map *accesses)
{
    static const char *const pattern_names[] = {
        [ACCESS_ROW_UNIFORM] = "shared", [ACCESS_CONTIGUOUS] = "contiguous",
        [ACCESS_REVERSED] = "reversed",  [ACCESS_INTERLEAVED] = "interleaved",
        [ACCESS_SPACED] = "spaced",      [ACCESS_SCATTERED] = "scattered",
        [ACCESS_TABLE] = "looked up",    [ACCESS_BY_LANE] = "lane by lane",
    };
    struct kernel *kernel = shapes->kernel;
    unsigned patterns[COUNT_OF(pattern_names)] = {0}, streamed = 0, packed = 0, shuffled = 0,
             guards = 0, branches = 0, loops = 0;
    FOR_BODY(instruction, shapes->flow->function) {
        const struct access *access = map_get(accesses, instruction);
        if (access && access->leader == instruction &&
            !shape_is_uniform(shape_of(shapes, ir_address(instruction)))) {
            patterns[access->pattern]++;
            streamed += access->streams;
            packed += access->is_packed;
            shuffled += access->fixed != NULL;
            guards += shape_of(shapes, ir_address(instruction)).is_guarded;
        }
    }
    FOR_EACH(const struct loop *, loop, shapes->flow->loops)
        FOR_EACH(const struct node *, node, loop->nodes)
            *(node->loop ? &loops : &branches) += route_of(shapes, node)->is_divergent;

    struct tile extent = tile_extent(shapes->tile);
    begin_line(kernel, region);
    fprintf(kernel->report, "width %u (%u by %u along dimension %u, %u lanes a register)",
            tile_width(extent), extent.columns, extent.rows, extent.dimension,
            extent.lanes * tile_joined_parts(extent));
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        count(kernel, patterns[i], pattern_names[i]);
    count(kernel, packed, "packed");
    count(kernel, shuffled, "shuffled");
    count(kernel, streamed, "streamed");
    count(kernel, branches, "divergent branches");
    count(kernel, loops, "divergent loops");
    count(kernel, guards, "behind a guard");
    if (region->is_in_lockstep || kernel->facts.round_lanes)
        fputs(kernel->facts.round_lanes ? "; lanes are a loop's rounds" : "; in lockstep",
              kernel->report);
    fputc('\n', kernel->report);
    if (!kernel_has_flag(kernel, WEFT_VARIANT_EXPLAIN))
        return;
    explain_width(kernel, region);
    notes_of_region(shapes, accesses);
    notes_write(kernel);
}

static void report_assembly(struct kernel *kernel)
{
    LLVMModuleRef copy = LLVMCloneModule(kernel->ir.module);
    LLVMMemoryBufferRef text = NULL;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(kernel->target->machine, copy, LLVMAssemblyFile,
                                            &message, &text)) {
        kernel_fail(kernel, "%s", message);
    } else {
        fwrite(LLVMGetBufferStart(text), 1, LLVMGetBufferSize(text), kernel->report);
        LLVMDisposeMemoryBuffer(text);
    }
    LLVMDisposeMessage(message);
    LLVMDisposeModule(copy);
}

static void report_choices(struct kernel *kernel, const char *what, unsigned choices)
{
    if (choices)
        fprintf(kernel->report, "%s: %s %s\n", name_of(kernel), what,
                weft_choice_list(choices).text);
}

bool report_code(struct kernel *kernel)
{
    report_choices(kernel, "this version is", kernel_choices(kernel));
    report_choices(kernel, "tuning may try code that is", kernel->plan.candidates);
    if (kernel_has_flag(kernel, WEFT_VARIANT_SHOW_IR)) {
        char *text = LLVMPrintModuleToString(kernel->ir.module);
        fputs(text, kernel->report);
        LLVMDisposeMessage(text);
    }
    if (kernel_has_flag(kernel, WEFT_VARIANT_SHOW_ASSEMBLY))
        report_assembly(kernel);
    return false;
}
