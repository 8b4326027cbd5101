/* For tests of WEFT_CHECK: a session that keeps the reports, and files of kernels that say which
 * they must get.
 *
 * Each kernel of such a file runs as two groups of 64 work-items. A comment that starts with `//!`
 * is a pattern for the one report that its line must get in the kernel that it is in or before, and
 * there may be no other reports. */
#pragma once

#include "tests/support/session.h"

#include <stdatomic.h>

enum { ITEMS = 128, GROUP_ITEMS = 64, REPORT_BYTES = 512 };

extern atomic_uint report_count; /* of the last run */

int open_checked_session(void **state);

/* Both return the event's status. */
cl_int run(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *size,
           const size_t *local_size);
cl_int run_groups(cl_kernel kernel);

void assert_reported(const char *pattern);

/* Runs the groups, which must get one report like `pattern` or, if that is NULL, none. */
void assert_run_gives(cl_kernel kernel, const char *pattern);

void kernels_get_their_reports(void **state);

#define KERNELS(name)                                                                              \
    {#name, kernels_get_their_reports, NULL, NULL,                                                 \
     WEFT_SOURCE_FOLDER "/tests/checking/kernels/" #name ".cl"}
