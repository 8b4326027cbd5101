/* Publishes reports, once for each place in a kernel: on stderr, through the context's callback,
 * and to `weft check`. */
#pragma once

#include "driver/commands/check.h"

struct report {
    const struct checked_launch *launch;
    const struct weft_place *place;
    struct weft_object object; /* with an empty name if there is none */
    const char *kind;
    uint64_t global_id[3]; /* of the first work-item that the text names */
    struct buffer text;
};

/* Starts the text of a report whose other fields are set. Returns false if it has been made before.
 */
bool report_begin(struct report *report);
void report_publish(struct report *report);

void report_write_line(struct report *report, const struct weft_place *place);

/* Tells `weft check`, once, that a kernel is being checked. */
void report_launch(struct function *function);
