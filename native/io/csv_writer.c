#include "io/csv_writer.h"

#include <string.h>

bool mx_csv_is_formula(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text);
}

void mx_csv_write_text(FILE *stream, const char *text) {
    bool quoted = strpbrk(text, "\",;\t\r\n") != NULL;
    if (quoted) fputc('"', stream);
    if (mx_csv_is_formula(text)) fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"') fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted) fputc('"', stream);
}
