/* The file through which `weft check` hears from a program's processes: a message (base/message.h)
 * that each appends entries to. */
#pragma once

/* An entry is a report or, with only a kernel, the news that this kernel was checked. */
enum journal_tag {
    JOURNAL_ENTRY,
    JOURNAL_KERNEL,
    JOURNAL_KIND,
    JOURNAL_FILE, /* empty for the program's own text */
    JOURNAL_LINE,
    JOURNAL_WORK_ITEM, /* a uint64_t for each dimension */
    JOURNAL_TEXT,
};
