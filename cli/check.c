/* weft check: runs a program with all checks, and sums up the journal that its processes write. */
#include "base/json.h"
#include "base/message.h"
#include "base/os/file.h"
#include "base/os/process.h"
#include "base/os/system.h"
#include "cli/commands.h"
#include "cli/run.h"
#include "driver/commands/check_journal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each is a message of entries. */
struct findings {
    struct buffer kernels, reports;
};

static bool agree(struct bytes one, struct bytes other, enum journal_tag tag)
{
    return !strcmp(message_text(one, tag), message_text(other, tag));
}

/* Programs build a kernel many times, and in many processes. */
static void add_if_new(struct buffer *list, struct bytes entry)
{
    struct bytes rest = buffer_bytes(list);
    for (struct bytes known; message_next(&rest, JOURNAL_ENTRY, &known);)
        if (agree(known, entry, JOURNAL_KERNEL) && agree(known, entry, JOURNAL_TEXT))
            return;
    message_put(list, JOURNAL_ENTRY, entry.data, entry.size);
}

static bool read_findings(const char *path, struct findings *findings)
{
    struct buffer journal = {0};
    bool is_read = file_read(path, false, &journal);
    struct bytes rest = buffer_bytes(&journal);
    for (struct bytes entry; message_next(&rest, JOURNAL_ENTRY, &entry);)
        add_if_new(*message_text(entry, JOURNAL_KIND) ? &findings->reports : &findings->kernels,
                   entry);
    buffer_finish(&journal);
    return is_read && !findings->kernels.failed && !findings->reports.failed;
}

static size_t count_of(const struct buffer *list)
{
    return message_count(buffer_bytes(list), JOURNAL_ENTRY);
}

static size_t count_of_kind(struct bytes list, struct bytes report)
{
    size_t count = 0;
    for (struct bytes entry; message_next(&list, JOURNAL_ENTRY, &entry);)
        count += agree(entry, report, JOURNAL_KIND);
    return count;
}

static void print_summary(const struct findings *findings, int status)
{
    size_t kernels = count_of(&findings->kernels), reports = count_of(&findings->reports);
    fprintf(stderr, "weft check: %zu kernel%s checked, %zu report%s\n", kernels,
            kernels == 1 ? "" : "s", reports, reports == 1 ? "" : "s");
    struct bytes all = buffer_bytes(&findings->reports), rest = all;
    for (struct bytes report; message_next(&rest, JOURNAL_ENTRY, &report);)
        if (!count_of_kind(rest, report))
            fprintf(stderr, "%6zu %s\n", count_of_kind(all, report),
                    message_text(report, JOURNAL_KIND));
    if (!kernels)
        fputs("weft check: a program that looks only for GPUs needs WEFT_DEVICE_TYPE=gpu\n",
              stderr);
    if (status)
        fprintf(stderr, "weft check: the program ended with status %d\n", status);
}

static void write_text(FILE *json, const char *key, struct bytes report, enum journal_tag tag)
{
    fprintf(json, "\"%s\": ", key);
    json_write_text(json, message_text(report, tag));
    fputs(", ", json);
}

static void write_report(FILE *json, struct bytes report)
{
    write_text(json, "kind", report, JOURNAL_KIND);
    write_text(json, "kernel", report, JOURNAL_KERNEL);
    write_text(json, "file", report, JOURNAL_FILE);
    fprintf(json, "\"line\": %" PRIu64 ", ", message_number(report, JOURNAL_LINE));
    write_text(json, "message", report, JOURNAL_TEXT);
    fputs("\"work_item\": [", json);
    struct bytes ids = message_get(report, JOURNAL_WORK_ITEM);
    for (uint64_t at = 0, id; at + sizeof id <= ids.size; at += sizeof id) {
        memcpy(&id, ids.data + at, sizeof id);
        fprintf(json, "%s%" PRIu64, at ? ", " : "", id);
    }
    fputs("]", json);
}

static void write_json(FILE *json, const struct findings *findings, int status)
{
    fprintf(json, "{\"status\": %d, \"kernels\": %zu, \"reports\": [", status,
            count_of(&findings->kernels));
    const char *separator = "";
    struct bytes rest = buffer_bytes(&findings->reports);
    for (struct bytes report; message_next(&rest, JOURNAL_ENTRY, &report); separator = ",") {
        fprintf(json, "%s\n  {", separator);
        write_report(json, report);
        fputs("}", json);
    }
    fputs("]}\n", json);
}

static int own_failure(const char *deed, const char *file)
{
    fprintf(stderr, "weft: cannot %s %s: %s\n", deed, file, strerror(errno));
    return EXIT_OWN_FAILURE;
}

/* `json` may be NULL. */
static int run_with_journal(char **command, const char *journal, FILE *json)
{
    environment_set("WEFT_CHECK", "all");
    environment_set("WEFT_CHECK_JOURNAL", journal);
    int status = process_run(command);
    if (status < 0)
        return cannot_run(command[0]);
    struct findings findings = {0};
    if (read_findings(journal, &findings)) {
        print_summary(&findings, status);
        if (json)
            write_json(json, &findings, status);
        if (!status && findings.reports.size)
            status = EXIT_FAILURE;
    } else {
        status = own_failure("read", "the reports");
    }
    buffer_finish(&findings.kernels);
    buffer_finish(&findings.reports);
    return status;
}

static int run_checked(char **command, FILE *json)
{
    struct scratch_file file = scratch_file_open((struct bytes){0});
    char *journal = scratch_file_shared_path(&file);
    int status = journal ? run_with_journal(command, journal, json)
                         : own_failure("make", "a file for the reports");
    free(journal);
    scratch_file_close(&file);
    return status;
}

int check_command(char **arguments)
{
    const char *path = NULL;
    while (*arguments && **arguments == '-') {
        const char *option = *arguments++;
        if (!strcmp(option, "--"))
            break;
        if (!strncmp(option, "--json=", strlen("--json=")))
            path = option + strlen("--json=");
        else if (strcmp(option, "--json") != 0)
            return usage_error("check does not take '%s'", option);
        else if (*arguments)
            path = *arguments++;
        else
            return usage_error("--json needs a file");
    }
    if (!*arguments)
        return usage_error("check needs a program");
    if (!select_weft())
        return EXIT_OWN_FAILURE;
    FILE *json = path ? stream_create(path) : NULL;
    if (path && !json)
        return own_failure("write", path);
    int status = run_checked(arguments, json);
    return json && (ferror(json) | fclose(json)) ? own_failure("write", path) : status;
}
