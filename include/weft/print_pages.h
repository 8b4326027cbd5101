/* The memory in which a flood of printf gathers. If the host dies, `weft-compiler --print` finds it
 * on its stdin, and writes out what was left. */
#pragma once

#include <stdatomic.h>

#define WEFT_PRINT_OPTION "--print"

/* A pipe takes a page's text whole or not at all. */
enum { WEFT_PRINT_PAGES = 256, WEFT_PRINT_PAGE_BYTES = 4096 };

/* Whole calls of one thread. Those from `written` up to `used` are not out yet. */
struct weft_print_page {
    atomic_uint written, used;
    char text[WEFT_PRINT_PAGE_BYTES - 2 * sizeof(atomic_uint)];
};
