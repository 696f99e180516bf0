#include "io/sheet.h"

#include "base/memory.h"
#include "io/csv_reader.h"
#include "system/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_FILE_BYTES = 1000 << 20, MAX_ROWS_ABOVE_HEADER = 50 };

static const char SEPARATORS[] = ",;\t|";
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

struct mx_sheet {
    char path[MX_MAX_PATH];
    mx_bytes file;
    mx_csv_reader reader;
    mx_csv_row header, row;
};

int mx_sheet_column_count(const mx_sheet *sheet) { return sheet->header.count; }
int mx_sheet_row(const mx_sheet *sheet) { return sheet->row.number; }
const char *mx_sheet_cell(const mx_sheet *sheet, int column) {
    return mx_csv_cell(&sheet->row, column);
}
const char *mx_sheet_column_name(const mx_sheet *sheet, int column) {
    return mx_csv_cell(&sheet->header, column);
}

int mx_sheet_find_column(const mx_sheet *sheet, const char *name) {
    int found = -1;
    for (int column = 0; column < sheet->header.count; column++) {
        const char *own = mx_sheet_column_name(sheet, column);
        if (strcasecmp(own, name) != 0) continue;
        if (strcmp(own, name) == 0) return column;
        if (found < 0) found = column;
    }
    return found;
}

static bool check_is_text(const mx_bytes *file, mx_error *error) {
    const char *text = (const char *)file->data;
    if (strlen(text) == file->size) return true;
    const char *kind = "not text";
    if (strncmp(text, "PK", 2) == 0 || strncmp(text, "\xd0\xcf", 2) == 0)
        kind = "a spreadsheet's own format";
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) kind = "UTF-16";
    return mx_fail(error, MX_ERROR_INPUT,
                   "expected CSV text, but this file is %s; save it as \"CSV UTF-8\"", kind);
}

/* The row that came nearest to being the header. */
typedef struct {
    int row, found;
    const char *missing; /* NULL once the header is found */
} header_match;

static void match_header(const mx_sheet *sheet, const char *const *required, header_match *best) {
    header_match match = {.row = sheet->header.number};
    for (; *required; required++) {
        if (mx_sheet_find_column(sheet, *required) >= 0)
            match.found++;
        else if (!match.missing)
            match.missing = *required;
    }
    if (match.found > best->found) *best = match;
}

/* The separator is the one under which a row has the required columns. */
static bool find_header(mx_sheet *sheet, const char *const *required, mx_error *error) {
    const char *text = (const char *)sheet->file.data, *end = text + sheet->file.size;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    header_match best = {.missing = required[0]};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        mx_csv_reader *reader = &sheet->reader;
        *reader = (mx_csv_reader){.next = text, .end = end, .separator = *separator};
        while (reader->next < end && reader->rows_read <= MAX_ROWS_ABOVE_HEADER) {
            if (!mx_csv_read_row(reader, &sheet->header, error)) {
                if (error->status == MX_ERROR_INPUT) break;
                return false;
            }
            match_header(sheet, required, &best);
            if (!best.missing) return true;
        }
    }
    char names[128] = "";
    for (const char *const *name = required; *name; name++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "",
                 *name);
    if (best.found == 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a header row with the columns %s, but found none", names);
    return mx_fail(error, MX_ERROR_INPUT, "the header in row %d has no column \"%s\"; it needs %s",
                   best.row, best.missing, names);
}

static bool check_names(const mx_sheet *sheet, mx_error *error) {
    for (int column = 0; column < sheet->header.count; column++) {
        const char *name = mx_sheet_column_name(sheet, column);
        if (*name && mx_sheet_find_column(sheet, name) != column)
            return mx_fail(error, MX_ERROR_INPUT, "two columns are named \"%s\"; rename one", name);
    }
    return true;
}

bool mx_sheet_open(const char *path, const char *const *required, mx_sheet **sheet,
                   mx_error *error) {
    mx_sheet *opened = *sheet = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    if (mx_path_format(opened->path, error, "%s", path) &&
        mx_file_read(path, MAX_FILE_BYTES, &opened->file, error)) {
        if (check_is_text(&opened->file, error) && find_header(opened, required, error) &&
            check_names(opened, error))
            return true;
        mx_prefix_error(error, "%s", path);
    }
    mx_sheet_close(opened);
    *sheet = NULL;
    return false;
}

void mx_sheet_close(mx_sheet *sheet) {
    if (!sheet) return;
    mx_csv_row_free(&sheet->header);
    mx_csv_row_free(&sheet->row);
    mx_free(sheet->file.data);
    mx_free(sheet);
}

bool mx_sheet_fail_in_row(const mx_sheet *sheet, mx_error *error) {
    return mx_fail_in(error, "%s, row %d", sheet->path, sheet->row.number);
}

/* Files that were joined end to end repeat their header. */
static bool repeats_header(const mx_sheet *sheet) {
    return sheet->row.size == sheet->header.size &&
           memcmp(sheet->row.text, sheet->header.text, sheet->row.size) == 0;
}

bool mx_sheet_next(mx_sheet *sheet, bool *ended, mx_error *error) {
    while (!(*ended = sheet->reader.next == sheet->reader.end)) {
        if (!mx_csv_read_row(&sheet->reader, &sheet->row, error))
            return mx_sheet_fail_in_row(sheet, error);
        bool blank = sheet->row.size == (size_t)sheet->row.count;
        if (!blank && !repeats_header(sheet)) break;
    }
    return true;
}

bool mx_sheet_check_width(const mx_sheet *sheet, mx_error *error) {
    for (int column = sheet->header.count; column < sheet->row.count; column++)
        if (*mx_sheet_cell(sheet, column))
            return mx_fail(error, MX_ERROR_INPUT,
                           "it has %d cells, but the header has %d; put quotation marks around a "
                           "cell that holds \"%c\"",
                           sheet->row.count, sheet->header.count, sheet->reader.separator);
    return true;
}

static bool parse_number(const char *cell, double *number) {
    char text[64];
    size_t length = strspn(cell, "0123456789+-.,eE");
    if (length == 0 || length >= sizeof text || cell[length]) return false;
    memcpy(text, cell, length + 1);
    char *comma = strchr(text, ','), *end;
    if (comma) *comma = '.';
    *number = strtod(text, &end);
    return !*end && isfinite(*number);
}

bool mx_sheet_number(const mx_sheet *sheet, int column, double *number, mx_error *error) {
    const char *cell = mx_sheet_cell(sheet, column);
    return parse_number(cell, number) ||
           mx_fail(error, MX_ERROR_INPUT, "%s must be a number, not \"%s\"",
                   mx_sheet_column_name(sheet, column), cell);
}

bool mx_sheet_frame_number(const mx_sheet *sheet, int column, int64_t *number, mx_error *error) {
    static const double MAX_EXACT = 1e15;
    const char *cell = mx_sheet_cell(sheet, column), *mark = strpbrk(cell, ".,");
    double value;
    /* "46.0" is 46, but "5,000" may be 5 or 5000. */
    bool may_be_thousands = mark && strlen(mark + 1) == 3 && *cell != '0';
    if (may_be_thousands || !parse_number(cell, &value) || value < 0 || value > MAX_EXACT ||
        value != floor(value))
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s must be a whole number from 0, in plain digits, not \"%s\"",
                       mx_sheet_column_name(sheet, column), cell);
    *number = (int64_t)value;
    return true;
}
