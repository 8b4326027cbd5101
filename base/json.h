/* Writing JSON. */
#pragma once

#include <stdio.h>

/* Writes `text` as a string, with its quotes. */
void json_write_text(FILE *file, const char *text);
