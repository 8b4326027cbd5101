#include "driver/commands/check_report.h"

#include "base/log.h"
#include "base/os/file.h"
#include "base/settings.h"
#include "driver/commands/check_journal.h"
#include "driver/object/context.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The place and the object point into a variant's code, which lives as long as the list. */
struct check_report {
    struct attachment attachment;
    struct check_report *next;
    const struct weft_place *place;
    const struct weft_object *object; /* NULL for a barrier */
};

/* A line may have been compiled many times: inlined, unrolled, or in several variants. */
static bool is_same(const struct check_report *one, const struct check_report *other)
{
    return one->place->line == other->place->line && one->place->fault == other->place->fault &&
           one->place->access == other->place->access &&
           !strcmp(one->place->file, other->place->file) &&
           (!one->object || (one->object->kind == other->object->kind &&
                             one->object->argument == other->object->argument &&
                             !strcmp(one->object->name, other->object->name)));
}

/* Returns whether this thread is the first to come to the place. */
static bool claim(struct function *function, struct check_report wanted)
{
    struct check_report *head = atomic_load(&function->check_reports), *added = NULL;
    do {
        for (const struct check_report *known = head; known; known = known->next)
            if (is_same(known, &wanted)) {
                free(added);
                return false;
            }
        added = added ? added : malloc(sizeof *added);
        if (!added)
            return true;
        *added = (struct check_report){.next = head, wanted.place, wanted.object};
    } while (!atomic_compare_exchange_weak(&function->check_reports, &head, added));
    binary_attach(function->binary, &added->attachment, free);
    return true;
}

struct report {
    const struct checked_launch *launch;
    struct buffer text;
    const struct weft_place *place;
    const char *kind;
    uint64_t global_id[3]; /* of the first work-item that the text names */
};

/* Empty for the program's own text. */
static const char *file_of(const struct weft_place *place)
{
    const char *embedded = strstr(place->file, "<headers>/");
    if (strstr(place->file, "<source>"))
        return "";
    return embedded ? embedded + strlen("<headers>/") : place->file;
}

/* `report` is NULL for the entry that only names the kernel. */
static void add_to_journal(const struct function *function, const struct report *report)
{
    const char *path = settings()->check_journal;
    if (!path)
        return;
    struct buffer entry = {0};
    size_t opened = message_open(&entry, JOURNAL_ENTRY);
    message_put_text(&entry, JOURNAL_KERNEL, function->name);
    if (report) {
        message_put_text(&entry, JOURNAL_KIND, report->kind);
        message_put_text(&entry, JOURNAL_FILE, file_of(report->place));
        message_put_number(&entry, JOURNAL_LINE, report->place->line);
        message_put(&entry, JOURNAL_WORK_ITEM, report->global_id,
                    report->launch->range->dimensions * sizeof *report->global_id);
        message_put_text(&entry, JOURNAL_TEXT, report->text.data);
    }
    message_close(&entry, opened);
    if (entry.failed || !file_append(path, buffer_bytes(&entry)))
        log_warning("WEFT_CHECK_JOURNAL=%s cannot be written: %s", path, strerror(errno));
    buffer_finish(&entry);
}

void check_report_launch(struct function *function)
{
    static const struct weft_place nowhere = {.file = "", .fault = UINT64_MAX};
    if (settings()->check_journal && claim(function, (struct check_report){.place = &nowhere}))
        add_to_journal(function, NULL);
}

static void write_line(struct buffer *text, const struct weft_place *place)
{
    buffer_print(text, "line %" PRIu64, place->line);
    if (*file_of(place))
        buffer_print(text, " of %s", file_of(place));
}

/* Returns false if there is nothing to say. */
static bool begin(struct report *report, const struct weft_place *place,
                  const struct weft_object *object, const char *kind)
{
    struct function *function = report->launch->function;
    if (!claim(function, (struct check_report){.place = place, object}))
        return false;
    buffer_print(&report->text, "kernel %s", function->name);
    if (place->line) {
        buffer_print(&report->text, ", ");
        write_line(&report->text, place);
    }
    buffer_print(&report->text, ": %s: ", kind);
    report->place = place;
    report->kind = kind;
    return true;
}

static void publish(struct report *report)
{
    if (!report->text.failed) {
        add_to_journal(report->launch->function, report);
        if (!log_is_enabled(LOG_ERRORS))
            log_warning("%s", report->text.data);
        context_report(report->launch->context, CL_OUT_OF_RESOURCES, "%s", report->text.data);
    }
    buffer_finish(&report->text);
}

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

static void write_member(struct report *report, struct group group, uint64_t linear_id)
{
    uint64_t global_id[3];
    find_member(group, linear_id, global_id);
    write_item(report, global_id);
}

static void write_object(struct report *report, const struct weft_object *object)
{
    static const char *const kinds[] = {
        [WEFT_OBJECT_ARGUMENT] = "argument",      [WEFT_OBJECT_PRIVATE] = "private variable",
        [WEFT_OBJECT_GLOBAL] = "global variable", [WEFT_OBJECT_CONSTANT] = "constant",
        [WEFT_OBJECT_LOCAL] = "local variable",   [WEFT_OBJECT_ANY_LOCAL] = "local memory",
    };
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

static void write_conflict(struct report *report, const struct weft_finding *finding,
                           struct group group)
{
    static const char *const deeds[] = {"read", "wrote", "atomically accessed"};
    uint64_t own = 0, other = finding->cell % WEFT_CELL_SHARED;
    for (int i = 3; i-- > 0;)
        own = own * group.size[i] + finding->global_id[i] - group.first[i];
    buffer_print(&report->text, ", and ");
    if (other == own)
        buffer_print(&report->text, "another work-item");
    else
        write_member(report, group, other);
    buffer_print(&report->text, " %s there with no barrier between", deeds[finding->place->fault]);
}

static const char *title_of(const struct weft_finding *finding, int64_t offset)
{
    if (finding->place->fault != WEFT_FAULT_BOUNDS)
        return "data race";
    if (finding->object->kind == WEFT_OBJECT_ANY)
        return "invalid pointer";
    bool is_inside = (uint64_t)offset <= finding->size && finding->bytes <= finding->size - offset;
    return is_inside && finding->place->access != WEFT_ACCESS_READ ? "write to read-only memory"
                                                                   : "out of bounds";
}

void check_report_access(const struct checked_launch *launch, const struct weft_finding *finding,
                         struct group group)
{
    static const char *const verbs[] = {"reads", "writes", "atomically accesses"};
    struct report report = {.launch = launch};
    int64_t offset;
    if (__builtin_mul_overflow(finding->index, finding->place->scale, &offset))
        offset = finding->index < 0 ? INT64_MIN : INT64_MAX;
    if (!begin(&report, finding->place, finding->object, title_of(finding, offset)))
        return;
    memcpy(report.global_id, finding->global_id, sizeof report.global_id);
    write_item(&report, finding->global_id);
    buffer_print(&report.text, " %s %" PRIu64 " byte%s at ", verbs[finding->place->access],
                 finding->bytes, finding->bytes == 1 ? "" : "s");
    if (finding->object->kind == WEFT_OBJECT_ANY) {
        buffer_print(&report.text, "address 0x%" PRIx64, (uint64_t)offset + WEFT_NULL_BYTES);
    } else {
        buffer_print(&report.text, "offset %" PRId64 " of ", offset);
        write_object(&report, finding->object);
        buffer_print(&report.text, " (size %" PRIu64 ")", finding->size);
    }
    if (finding->place->fault != WEFT_FAULT_BOUNDS)
        write_conflict(&report, finding, group);
    publish(&report);
}

void check_report_barrier(const struct checked_launch *launch, const struct weft_place *barrier,
                          const struct weft_place *const *arrivals, struct group group)
{
    struct report report = {.launch = launch};
    if (!begin(&report, barrier, NULL, "divergent barrier"))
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
    if (arrivals[absent] && arrivals[absent]->line) {
        buffer_print(&report.text, ", on ");
        write_line(&report.text, arrivals[absent]);
    }
    publish(&report);
}
