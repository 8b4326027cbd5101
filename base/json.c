#include "base/json.h"

void json_write_text(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next < ' ' || *next == '"' || *next == '\\')
            fprintf(file, "\\u%04x", *next);
        else
            fputc(*next, file);
    }
    fputc('"', file);
}
