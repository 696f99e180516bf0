#ifndef MX_IO_CSV_WRITER_H
#define MX_IO_CSV_WRITER_H

#include <stdbool.h>
#include <stdio.h>

/* Writes a user's text as one cell, with no separator. Text that a spreadsheet would run as a
 * formula gets an apostrophe in front, which the sheet reader takes off again. */
void mx_csv_write_text(FILE *stream, const char *text);
/* Whether the text needs that apostrophe, or already has one for that reason. */
bool mx_csv_is_formula(const char *text);

#endif
