/* Says in a line for each region how it runs. The driver prints that under WEFT_LOG=vectorizer. */
#include "report.h"

#include <stdio.h>

static void begin_line(const struct kernel *kernel, const struct region *region)
{
    unsigned index = 0;
    while (kernel->regions.items[index] != region)
        index++;
    fputs(kernel->request->kernel ? kernel->request->kernel : "variables", kernel->report);
    if (index)
        fprintf(kernel->report, ", after barrier %u", index);
    fputs(": ", kernel->report);
}

void report_scalar(const struct kernel *kernel, const struct region *region)
{
    const char *how = "scalar, which should be faster than vector code";
    if (region->is_uniform)
        how = "once for each group";
    else if (kernel->is_huge)
        how = "scalar, since the kernel is very large";
    else if (kernel->is_reference)
        how = "scalar, as settings, options or tiny groups call for";
    else if (!region->source)
        how = "scalar, since a loop may wait for another work-item";
    begin_line(kernel, region);
    fprintf(kernel->report, "%s\n", how);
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
        [ACCESS_LEVEL] = "shared",         [ACCESS_CONTIGUOUS] = "contiguous",
        [ACCESS_REVERSED] = "reversed",    [ACCESS_INTERLEAVED] = "interleaved",
        [ACCESS_SPACED] = "spaced",        [ACCESS_SCATTERED] = "scattered",
        [ACCESS_BY_LANE] = "lane by lane",
    };
    const struct kernel *kernel = shapes->kernel;
    unsigned patterns[COUNT_OF(pattern_names)] = {0}, streamed = 0, branches = 0, loops = 0;
    FOR_BODY(instruction, shapes->flow->function) {
        const struct access *access = map_get(accesses, instruction);
        if (access && access->leader == instruction &&
            !shape_is_uniform(shape_of(shapes, ir_address(instruction)))) {
            patterns[access->pattern]++;
            streamed += access->streams;
        }
    }
    FOR_EACH(const struct level *, level, shapes->flow->levels)
        FOR_EACH(const struct node *, node, level->nodes)
            *(node->loop ? &loops : &branches) += node->is_divergent;

    struct tile extent = tile_extent(shapes->tile);
    begin_line(kernel, region);
    fprintf(kernel->report, "width %u (%u by %u along dimension %u, %u lanes a register)",
            tile_width(extent), extent.columns, extent.rows, kernel->lane_dimension, extent.lanes);
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        count(kernel, patterns[i], pattern_names[i]);
    count(kernel, streamed, "streamed");
    count(kernel, branches, "divergent branches");
    count(kernel, loops, "divergent loops");
    fputc('\n', kernel->report);
}
