#include "driver/commands/check_report.h"

#include "base/log.h"
#include "driver/object/context.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Both point into a variant's code, which lives as long as the list. */
struct check_report {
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
        *added = (struct check_report){head, wanted.place, wanted.object};
    } while (!atomic_compare_exchange_weak(&function->check_reports, &head, added));
    return true;
}

void check_reports_destroy(struct check_report *list)
{
    while (list) {
        struct check_report *next = list->next;
        free(list);
        list = next;
    }
}

struct message {
    const struct checked_launch *launch;
    FILE *stream;
    char *text;
    size_t length;
};

static void write_line(FILE *stream, const struct weft_place *place)
{
    fprintf(stream, "line %" PRIu64, place->line);
    const char *embedded = strstr(place->file, "<headers>/");
    if (*place->file && !strstr(place->file, "<source>"))
        fprintf(stream, " of %s", embedded ? embedded + strlen("<headers>/") : place->file);
}

/* Returns false if there is nothing to say. */
static bool begin(struct message *message, const struct weft_place *place,
                  const struct weft_object *object)
{
    struct function *function = message->launch->function;
    if (!claim(function, (struct check_report){NULL, place, object}))
        return false;
    message->stream = open_memstream(&message->text, &message->length);
    if (!message->stream)
        return false;
    fprintf(message->stream, "kernel %s", function->name);
    if (place->line) {
        fputs(", ", message->stream);
        write_line(message->stream, place);
    }
    fputs(": ", message->stream);
    return true;
}

static void send(struct message *message)
{
    if (!fclose(message->stream)) {
        if (!log_is_enabled(LOG_ERRORS))
            log_warning("%s", message->text);
        context_report(message->launch->context, CL_OUT_OF_RESOURCES, "%s", message->text);
    }
    free(message->text);
}

static void write_item(const struct message *message, const uint64_t global_id[3])
{
    for (uint64_t i = 0; i < message->launch->range->dimensions && i < 3; i++)
        fprintf(message->stream, "%s%" PRIu64, i ? ", " : "work-item (", global_id[i]);
    fputc(')', message->stream);
}

static void write_member(const struct message *message, struct group group, uint64_t linear_id)
{
    for (int i = 0; i < 3; i++) {
        group.first[i] += linear_id % group.size[i];
        linear_id /= group.size[i];
    }
    write_item(message, group.first);
}

static void write_object(const struct message *message, const struct weft_object *object)
{
    static const char *const kinds[] = {
        [WEFT_OBJECT_ARGUMENT] = "argument",      [WEFT_OBJECT_PRIVATE] = "private variable",
        [WEFT_OBJECT_GLOBAL] = "global variable", [WEFT_OBJECT_CONSTANT] = "constant",
        [WEFT_OBJECT_LOCAL] = "local variable",   [WEFT_OBJECT_ANY_LOCAL] = "local memory",
    };
    const char *name = object->name;
    fputs(kinds[object->kind], message->stream);
    if (object->kind == WEFT_OBJECT_ARGUMENT) {
        fprintf(message->stream, " %" PRIu64, object->argument);
        name = record_text(message->launch->function->parameters[object->argument].description,
                           WEFT_PARAMETER_NAME);
    }
    if (*name)
        fprintf(message->stream, " '%s'", name);
}

static void write_rival(const struct message *message, const struct weft_finding *finding,
                        struct group group)
{
    static const char *const deeds[] = {"read", "wrote", "atomically accessed"};
    uint64_t own = 0, other = finding->cell % WEFT_CELL_SHARED;
    for (int i = 3; i-- > 0;)
        own = own * group.size[i] + finding->global_id[i] - group.first[i];
    fputs(", and ", message->stream);
    if (other == own)
        fputs("another work-item", message->stream);
    else
        write_member(message, group, other);
    fprintf(message->stream, " %s there with no barrier between", deeds[finding->place->fault]);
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
    struct message message = {.launch = launch};
    if (!begin(&message, finding->place, finding->object))
        return;
    int64_t offset;
    if (__builtin_mul_overflow(finding->index, finding->place->scale, &offset))
        offset = finding->index < 0 ? INT64_MIN : INT64_MAX;
    fprintf(message.stream, "%s: ", title_of(finding, offset));
    write_item(&message, finding->global_id);
    fprintf(message.stream, " %s %" PRIu64 " byte%s at ", verbs[finding->place->access],
            finding->bytes, finding->bytes == 1 ? "" : "s");
    if (finding->object->kind == WEFT_OBJECT_ANY) {
        fprintf(message.stream, "address 0x%" PRIx64, (uint64_t)offset + WEFT_NULL_BYTES);
    } else {
        fprintf(message.stream, "offset %" PRId64 " of ", offset);
        write_object(&message, finding->object);
        fprintf(message.stream, " (size %" PRIu64 ")", finding->size);
    }
    if (finding->place->fault != WEFT_FAULT_BOUNDS)
        write_rival(&message, finding, group);
    send(&message);
}

void check_report_barrier(const struct checked_launch *launch, const struct weft_place *barrier,
                          const struct weft_place *const *arrivals, struct group group)
{
    struct message message = {.launch = launch};
    if (!begin(&message, barrier, NULL))
        return;
    uint64_t count = 0, absent = 0;
    for (uint64_t i = group_items(group); i-- > 0;) {
        count += arrivals[i] == barrier;
        absent = arrivals[i] == barrier ? absent : i;
    }
    fprintf(message.stream,
            "divergent barrier: %" PRIu64 " of the group's %" PRIu64 " work-items reach it, but ",
            count, group_items(group));
    write_member(&message, group, absent);
    fputs(arrivals[absent] ? " waits at another barrier" : " has returned", message.stream);
    if (arrivals[absent] && arrivals[absent]->line) {
        fputs(", on ", message.stream);
        write_line(message.stream, arrivals[absent]);
    }
    send(&message);
}
