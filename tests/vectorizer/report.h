/* Captures what the vectorizer says of a kernel as it is launched. */
#pragma once

#include "tests/support/session.h"

enum { COLUMNS = 256, ROWS = 16 };

/* Before Weft is opened. The reports are for the CPU of choose_for_named_cpu. */
void ask_for_reports(void);
/* Runs the kernel for COLUMNS by ROWS, in groups of 64 by 4. The report is to free. */
char *report_of_launch(cl_kernel kernel);
