#ifndef MX_IO_CSV_WRITER_H
#define MX_IO_CSV_WRITER_H

#include <stdio.h>

/* Writes a user's text as one cell, with no separator. Text that a spreadsheet would run as a
 * formula gets an apostrophe in front, which the sheet reader takes off again. */
void mx_csv_write_text(FILE *stream, const char *text);

#endif
