#include "driver/commands/check_output.h"

#include "base/log.h"
#include "base/os/file.h"
#include "base/settings.h"
#include "driver/commands/check_journal.h"
#include "driver/object/context.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The place and the object's name point into a variant's code, which lives as long as the list. */
struct check_report {
    struct attachment attachment;
    struct check_report *next;
    const struct weft_place *place;
    struct weft_object object;
};

/* One mistake, such as `*sum += x`, races in several ways, or uses an unset value in several. */
static bool is_same_fault(const struct weft_place *one, const struct weft_place *other)
{
    bool are_global_races = one->fault - WEFT_FAULT_GLOBAL_RACE < WEFT_ACCESS_COUNT &&
                            other->fault - WEFT_FAULT_GLOBAL_RACE < WEFT_ACCESS_COUNT;
    return are_global_races || (one->fault == other->fault &&
                                (one->access == other->access || one->fault == WEFT_FAULT_UNSET));
}

/* A line may have been compiled many times: inlined, unrolled, or in several variants. */
static bool is_same(const struct check_report *one, const struct check_report *other)
{
    return one->place->line == other->place->line && is_same_fault(one->place, other->place) &&
           !strcmp(one->place->file, other->place->file) &&
           one->object.kind == other->object.kind &&
           one->object.argument == other->object.argument &&
           !strcmp(one->object.name, other->object.name);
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

void report_launch(struct function *function)
{
    static const struct weft_place nowhere = {.file = "", .fault = UINT64_MAX};
    if (settings()->check_journal &&
        claim(function, (struct check_report){.place = &nowhere, {.name = ""}}))
        add_to_journal(function, NULL);
}

void report_write_line(struct report *report, const struct weft_place *place)
{
    buffer_print(&report->text, "line %" PRIu64, place->line);
    if (*file_of(place))
        buffer_print(&report->text, " of %s", file_of(place));
}

bool report_begin(struct report *report)
{
    struct function *function = report->launch->function;
    if (!claim(function, (struct check_report){.place = report->place, report->object}))
        return false;
    buffer_print(&report->text, "kernel %s", function->name);
    if (report->place->line) {
        buffer_print(&report->text, ", ");
        report_write_line(report, report->place);
    }
    buffer_print(&report->text, ": %s: ", report->kind);
    return true;
}

void report_publish(struct report *report)
{
    if (!report->text.failed) {
        add_to_journal(report->launch->function, report);
        if (!log_is_enabled(LOG_ERRORS))
            log_warning("%s", report->text.data);
        context_report(report->launch->context, CL_OUT_OF_RESOURCES, "%s", report->text.data);
    }
    buffer_finish(&report->text);
}
