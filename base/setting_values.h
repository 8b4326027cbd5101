/* A parser for each kind of value that a setting can have. */
#pragma once

#include <stdbool.h>
#include <string.h>

#define BLANKS " \t\r\n"

static inline const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* A parser stores what `text` means in `field`, a member of struct settings, or returns false and
 * leaves the field alone. The text starts with no blank. */
typedef bool parser(const char *text, void *field);

parser parse_text;
parser parse_path;
parser parse_existing_folder;
parser parse_cpu;
parser parse_switch;
parser parse_check_level;
parser parse_thread_count;
parser parse_device_count;
parser parse_group_size;
parser parse_seconds;
parser parse_width;
parser parse_bytes;
parser parse_compiler_bytes;
parser parse_local_bytes;
parser parse_memory_bytes;
parser parse_topics;
parser parse_device_types;
parser parse_affinity;
