#include "driver/commands/check_report.h"

#include "driver/commands/check_output.h"
#include "driver/memory/quarantine.h"
#include "weft/image.h"

#include <inttypes.h>
#include <string.h>

static const char *const verbs[] = {"reads", "writes", "atomically accesses"};

static void write_item(struct report *report, const uint64_t global_id[3])
{
    for (uint64_t i = 0; i < report->launch->range->dimensions && i < 3; i++)
        buffer_print(&report->text, "%s%" PRIu64, i ? ", " : "work-item (", global_id[i]);
    buffer_print(&report->text, ")");
}

static void find_member(struct group group, uint64_t linear_id, uint64_t global_id[3])
{
    for (int i = 0; i < 3; i++) {
        global_id[i] = group.first[i] + linear_id % group.size[i];
        linear_id /= group.size[i];
    }
}

static void write_object(struct report *report)
{
    static const char *const kinds[] = {
        [WEFT_OBJECT_ARGUMENT] = "argument",
        [WEFT_OBJECT_PRIVATE] = "private variable",
        [WEFT_OBJECT_GLOBAL] = "global variable",
        [WEFT_OBJECT_CONSTANT] = "constant",
        [WEFT_OBJECT_LOCAL] = "local variable",
        [WEFT_OBJECT_ANY_LOCAL] = "local memory",
        [WEFT_OBJECT_ANY] = "memory",
    };
    const struct weft_object *object = &report->object;
    const char *name = object->name;
    buffer_print(&report->text, "%s", kinds[object->kind]);
    if (object->kind == WEFT_OBJECT_ARGUMENT) {
        buffer_print(&report->text, " %" PRIu64, object->argument);
        name = message_text(report->launch->function->parameters[object->argument].description,
                            WEFT_PARAMETER_NAME);
    }
    if (*name)
        buffer_print(&report->text, " '%s'", name);
}

/* Starts a report with the work-item that it is about. */
static bool begin(struct report *report, const char *kind, struct weft_object object)
{
    report->kind = kind;
    report->object = object;
    if (!report_begin(report))
        return false;
    write_item(report, report->global_id);
    return true;
}

static struct group own_group(const struct report *report)
{
    const struct weft_range *range = report->launch->range;
    uint64_t id[3];
    for (int i = 0; i < 3; i++)
        id[i] = (report->global_id[i] - range->offset[i]) / range->local_size[i];
    return group_at(range, id);
}

/* The work-item with the linear id `other` in `group` is the report's own if the cell is shared and
 * keeps only that one. */
static void write_other(struct report *report, struct group group, uint64_t other,
                        enum weft_access access)
{
    static const char *const deeds[] = {"read", "wrote", "atomically accessed"};
    uint64_t global_id[3];
    find_member(group, other, global_id);
    buffer_print(&report->text, ", and ");
    if (!memcmp(global_id, report->global_id, sizeof global_id))
        buffer_print(&report->text, "another work-item");
    else
        write_item(report, global_id);
    buffer_print(&report->text, " %s there", deeds[access]);
}

static void write_local_conflict(struct report *report, uint32_t cell)
{
    struct group group = own_group(report);
    uint64_t own = 0, other = cell % WEFT_CELL_SHARED;
    for (int i = 3; i-- > 0;)
        own = own * group.size[i] + report->global_id[i] - group.first[i];
    write_other(report, group, other, report->place->fault - WEFT_FAULT_LOCAL_RACE);
    buffer_print(&report->text, " with no barrier between");
    if (own / WEFT_WARP_ITEMS == other / WEFT_WARP_ITEMS && !(cell & WEFT_CELL_SPREAD))
        buffer_print(&report->text, "; the kernel relies on lockstep within %d work-items",
                     WEFT_WARP_ITEMS);
}

static void write_global_conflict(struct report *report, uint32_t cell)
{
    const struct checked_launch *launch = report->launch;
    const uint64_t *size = launch->range->local_size, *counts = launch->range->group_count;
    uint64_t item = (cell - launch->layout.first_stamp) / WEFT_STAMP_STEP;
    uint64_t items = size[0] * size[1] * size[2], number = item / items;
    const uint64_t id[] = {number % counts[0], number / counts[0] % counts[1],
                           number / counts[0] / counts[1]};
    struct group group = group_at(launch->range, id), own = own_group(report);
    write_other(report, group, item % items, report->place->fault - WEFT_FAULT_GLOBAL_RACE);
    /* The groups of a kernel that cannot observe them are the driver's own. */
    if (cell % WEFT_STAMP_STEP || !(launch->function->flags & WEFT_KERNEL_OBSERVES_GROUPS))
        return;
    buffer_print(&report->text, memcmp(&group, &own, sizeof own) ? " from another group"
                                                                 : " with no barrier between");
}

static const char *kind_of_stray(const struct checked_launch *launch,
                                 const struct weft_finding *finding, uint64_t offset, uint64_t size)
{
    const struct weft_object *object = finding->object;
    bool is_argument = object->kind == WEFT_OBJECT_ARGUMENT;
    if (object->kind == WEFT_OBJECT_ANY)
        return "invalid pointer";
    if (is_argument && launch->arguments[object->argument].is_freed)
        return "use of freed memory";
    if (offset > size || finding->bytes > size - offset)
        return "out of bounds";
    return is_argument && !launch->extents[object->argument].readable ? "read of write-only memory"
                                                                      : "write to read-only memory";
}

static void report_access(struct report *report, const struct weft_finding *finding)
{
    static const char *const kinds[] = {[WEFT_FAULT_ALIGNMENT] = "misaligned access",
                                        [WEFT_FAULT_MAPPED] = "use of mapped memory",
                                        [WEFT_FAULT_FREED] = "use of freed memory"};
    const struct checked_launch *launch = report->launch;
    const struct weft_object *object = finding->object;
    uint64_t fault = finding->place->fault;
    uint64_t size = object->kind == WEFT_OBJECT_ARGUMENT ? launch->arguments[object->argument].size
                                                         : finding->size;
    int64_t offset;
    if (__builtin_mul_overflow(finding->index, finding->place->scale, &offset))
        offset = finding->index < 0 ? INT64_MIN : INT64_MAX;
    const char *kind = fault < WEFT_FAULT_BOUNDS ? "data race"
                       : fault == WEFT_FAULT_BOUNDS
                           ? kind_of_stray(launch, finding, (uint64_t)offset, size)
                           : kinds[fault];
    if (!begin(report, kind, *object))
        return;
    buffer_print(&report->text, " %s %" PRIu64 " byte%s at ", verbs[finding->place->access],
                 finding->bytes, finding->bytes == 1 ? "" : "s");
    struct freed freed;
    if (fault == WEFT_FAULT_FREED && quarantine_find(finding->address, &freed)) {
        buffer_print(&report->text, "offset %td of a shared allocation (size %zu)",
                     (const unsigned char *)finding->address - freed.storage.data, freed.size);
    } else if (object->kind == WEFT_OBJECT_ANY) {
        buffer_print(&report->text, "address 0x%" PRIx64, (uint64_t)offset + WEFT_NULL_BYTES);
    } else {
        buffer_print(&report->text, "offset %" PRId64 " of ", offset);
        write_object(report);
        buffer_print(&report->text, " (size %" PRIu64 ")", size);
    }
    if (fault < WEFT_FAULT_GLOBAL_RACE)
        write_local_conflict(report, (uint32_t)finding->cell);
    else if (fault < WEFT_FAULT_BOUNDS)
        write_global_conflict(report, (uint32_t)finding->cell);
    else if (fault == WEFT_FAULT_ALIGNMENT)
        buffer_print(&report->text, ", which must be a multiple of %" PRIu64, finding->alignment);
    report_publish(report);
}

static void report_texel(struct report *report, const struct weft_finding *finding,
                         const void *arguments)
{
    const struct weft_image *image = finding->image;
    const struct function *function = report->launch->function;
    struct weft_object object = {"", WEFT_OBJECT_ANY, 0};
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if ((const char *)arguments + function->parameters[i].offset == (const char *)image)
            object = (struct weft_object){"", WEFT_OBJECT_ARGUMENT, i};
    if (!begin(report, "out of bounds", object))
        return;
    const int64_t *at = finding->coordinates;
    buffer_print(&report->text,
                 " %s at image coordinates (%" PRId64 ", %" PRId64 ", %" PRId64
                 "), out of range for ",
                 verbs[finding->place->access], at[0], at[1], at[2]);
    write_object(report);
    buffer_print(&report->text, " (size %d by %d by %d)", image->width, image->height,
                 image->depth * image->layers);
    report_publish(report);
}

static void report_unset(struct report *report, const struct weft_finding *finding)
{
    static const char *const uses[] = {
        [WEFT_USE_BRANCH] = "branches on",
        [WEFT_USE_ADDRESS] = "computes an address from",
        [WEFT_USE_RESULT] = "stores a result computed from",
        [WEFT_USE_UPDATE] = "makes an atomic update with",
        [WEFT_USE_PRINT] = "prints",
    };
    uint32_t taints = (uint32_t)finding->taints;
    while (taints && !(taints % WEFT_TAINT_SOURCES))
        taints >>= 8;
    if (!begin(report, "uninitialized value", *finding->sources[taints % WEFT_TAINT_SOURCES]))
        return;
    buffer_print(&report->text, " %s unset bytes of ", uses[finding->place->access]);
    write_object(report);
    report_publish(report);
}

void check_report_finding(const struct checked_launch *launch, const struct weft_finding *finding,
                          const void *arguments)
{
    struct report report = {.launch = launch, .place = finding->place};
    memcpy(report.global_id, finding->global_id, sizeof report.global_id);
    if (finding->place->fault == WEFT_FAULT_TEXEL)
        report_texel(&report, finding, arguments);
    else if (finding->place->fault == WEFT_FAULT_UNSET)
        report_unset(&report, finding);
    else
        report_access(&report, finding);
}

void check_report_barrier(const struct checked_launch *launch, unsigned barrier,
                          const uint16_t *arrivals, const struct weft_place *const *places,
                          struct group group)
{
    struct report report = {launch, places[barrier], {.name = ""}, .kind = "divergent barrier"};
    if (!report_begin(&report))
        return;
    uint64_t count = 0, absent = 0;
    for (uint64_t i = group_items(group); i-- > 0;) {
        count += arrivals[i] == barrier;
        absent = arrivals[i] == barrier ? absent : i;
    }
    buffer_print(&report.text, "%" PRIu64 " of the group's %" PRIu64 " work-items reach it, but ",
                 count, group_items(group));
    find_member(group, absent, report.global_id);
    write_item(&report, report.global_id);
    buffer_print(&report.text, "%s",
                 arrivals[absent] ? " waits at another barrier" : " has returned");
    if (arrivals[absent] && places[arrivals[absent]]->line) {
        buffer_print(&report.text, ", on ");
        report_write_line(&report, places[arrivals[absent]]);
    }
    report_publish(&report);
}
