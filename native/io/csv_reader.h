/* Splits CSV text into rows of cells, with libcsv. */
#ifndef MX_IO_CSV_READER_H
#define MX_IO_CSV_READER_H

#include "base/error.h"

enum { MX_MAX_COLUMNS = 16384 }; /* as in Excel */

/* Starts as all zeros. */
typedef struct {
    int number; /* as a spreadsheet counts rows */
    int count;
    char *text;     /* the cells, each ending in a zero byte */
    size_t *starts; /* of each cell in `text` */
    size_t size, text_capacity, starts_capacity;
} mx_csv_row;

typedef struct {
    const char *next, *end;
    char separator;
    int rows_read;
} mx_csv_reader;

/* Reads one row, which has no cells if its line is empty. Call it while `next` is before `end`. */
bool mx_csv_read_row(mx_csv_reader *reader, mx_csv_row *row, mx_error *error);
/* "" for a column that the row lacks. */
const char *mx_csv_cell(const mx_csv_row *row, int column);
void mx_csv_row_free(mx_csv_row *row);

#endif
