/* A CSV file as people and spreadsheets save it, row by row: with commas, semicolons or tabs, a
 * byte-order mark, any line ends, blank rows, and titles above the header. */
#ifndef MX_IO_SHEET_H
#define MX_IO_SHEET_H

#include "base/error.h"

typedef struct mx_sheet mx_sheet;

/* The header is the first row that has all the `required` columns, a list that ends with NULL. */
bool mx_sheet_open(const char *path, const char *const *required, mx_sheet **sheet,
                   mx_error *error);
void mx_sheet_close(mx_sheet *sheet);

int mx_sheet_column_count(const mx_sheet *sheet);
/* No two columns have one name, unless it is "". */
const char *mx_sheet_column_name(const mx_sheet *sheet, int column);
/* In any letter case, though the very spelling wins; -1 if there is none. */
int mx_sheet_find_column(const mx_sheet *sheet, const char *name);

/* Moves to the next row that is not blank, or sets `ended`. */
bool mx_sheet_next(mx_sheet *sheet, bool *ended, mx_error *error);
/* As a spreadsheet numbers it. */
int mx_sheet_row(const mx_sheet *sheet);
/* Without the spaces around it; "" for column -1. It lasts until the next row. */
const char *mx_sheet_cell(const mx_sheet *sheet, int column);

/* These errors do not say where they arose; mx_sheet_fail_in_row adds that, and is false. */
bool mx_sheet_fail_in_row(const mx_sheet *sheet, mx_error *error);
/* Refuses a row with more cells than the header, whose cells may be in the wrong columns. */
bool mx_sheet_check_width(const mx_sheet *sheet, mx_error *error);
/* A finite number, with a decimal point or a decimal comma. */
bool mx_sheet_number(const mx_sheet *sheet, int column, double *number, mx_error *error);
/* A whole number, from 0. */
bool mx_sheet_frame_number(const mx_sheet *sheet, int column, int64_t *number, mx_error *error);

#endif
