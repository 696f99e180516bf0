/* A table, row by row: an Excel workbook, or a CSV file as people and spreadsheets save it, with
 * commas, semicolons or tabs, a byte-order mark, any line ends, blank rows, and titles on top. */
#ifndef MX_IO_SHEET_H
#define MX_IO_SHEET_H

#include "base/error.h"

typedef struct mx_sheet mx_sheet;

typedef struct {
    /* The header is the first row that has all these columns. The list ends with NULL, and its
     * names are as for mx_sheet_find_any. */
    const char *const *required;
    const char *usual_header; /* NULL, or "subject,clip,..": the columns of a file that has none */
    int worksheet;            /* from 0; a CSV file has only the first, and any other has no rows */
} mx_sheet_settings;

bool mx_sheet_open_with(const char *path, mx_sheet_settings settings, mx_sheet **sheet,
                        mx_error *error);
/* The first worksheet, which must have a header. */
bool mx_sheet_open(const char *path, const char *const *required, mx_sheet **sheet,
                   mx_error *error);
void mx_sheet_close(mx_sheet *sheet);

int mx_sheet_column_count(const mx_sheet *sheet);
/* No two columns have one name, unless it is "". */
const char *mx_sheet_column_name(const mx_sheet *sheet, int column);
/* In any letter case, though the very spelling wins; -1 if there is none. */
int mx_sheet_find_column(const mx_sheet *sheet, const char *name);
/* The column with the first of these names that there is: "onset|onset frame". Spaces, hyphens and
 * underscores are ignored, as letter case is. */
int mx_sheet_find_any(const mx_sheet *sheet, const char *names);

/* Moves to the next row that is not blank, or sets `ended`. */
bool mx_sheet_next(mx_sheet *sheet, bool *ended, mx_error *error);
/* Whether more than `most` rows are left. It stays where it is. */
bool mx_sheet_has_more_rows(mx_sheet *sheet, int most);
/* How many cells the row has, which may be fewer than there are columns. */
int mx_sheet_cell_count(const mx_sheet *sheet);
/* As a spreadsheet numbers it. */
int mx_sheet_row(const mx_sheet *sheet);
/* Without the spaces around it; "" for column -1. It lasts until the next row. */
const char *mx_sheet_cell(const mx_sheet *sheet, int column);

/* These errors do not say where they arose; mx_sheet_fail_in_row adds that, and is false. */
bool mx_sheet_fail_in_row(const mx_sheet *sheet, mx_error *error);
/* Refuses a row with more cells than the header, whose cells may be in the wrong columns. */
bool mx_sheet_check_width(const mx_sheet *sheet, mx_error *error);
/* Refuses a cell that is not UTF-8, whose accents would be misread. */
bool mx_sheet_check_text(const mx_sheet *sheet, int column, mx_error *error);
/* A finite number, with a decimal point or a decimal comma. */
bool mx_sheet_number(const mx_sheet *sheet, int column, double *number, mx_error *error);
/* A whole number, from 0. */
bool mx_sheet_frame_number(const mx_sheet *sheet, int column, int64_t *number, mx_error *error);

/* Changes ASCII and Latin-1 letters, in UTF-8. */
void mx_lower_case(char *text);
/* "46.0" is 46, but "5,000" may be 5 or 5000. */
bool mx_may_be_thousands(const char *cell);

#endif
