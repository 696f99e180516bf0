#include "io/sheet.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "io/csv_reader.h"
#include "io/xlsx.h"

#if MX_HAS_JANSSON
#include <jansson.h>
#endif
#include <ctype.h>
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
int mx_sheet_cell_count(const mx_sheet *sheet) { return sheet->row.count; }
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

static bool is_loosely(const char *own, const char *name) {
    static const char IGNORED[] = " _-\r\n";
    for (;; own++, name++) {
        own += strspn(own, IGNORED);
        name += strspn(name, IGNORED);
        if (!*name || *name == '|') return !*own;
        if (tolower((unsigned char)*own) != tolower((unsigned char)*name)) return false;
    }
}

int mx_sheet_find_any(const mx_sheet *sheet, const char *names) {
    for (; *names; names += strcspn(names, "|"), names += *names == '|')
        for (int column = 0; column < sheet->header.count; column++)
            if (is_loosely(mx_sheet_column_name(sheet, column), names)) return column;
    return -1;
}

void mx_lower_case(char *text) {
    for (unsigned char *at = (unsigned char *)text, before = 0; *at; before = *at++) {
        bool is_latin_capital = before == 0xc3 && *at >= 0x80 && *at <= 0x9e && *at != 0x97;
        *at = (unsigned char)(is_latin_capital ? *at + 0x20 : tolower(*at));
    }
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
        if (mx_sheet_find_any(sheet, *required) >= 0)
            match.found++;
        else if (!match.missing)
            match.missing = *required;
    }
    if (match.found > best->found) *best = match;
}

static int count_filled(const mx_csv_row *row) {
    int count = 0;
    for (int column = 0; column < row->count; column++) count += *mx_csv_cell(row, column) != '\0';
    return count;
}

static bool fail_for_header(const char *const *required, header_match best, mx_error *error) {
    char names[128] = "";
    for (const char *const *name = required; *name; name++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%.*s", *names ? ", " : "",
                 (int)strcspn(*name, "|"), *name);
    if (best.found == 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a header row with the columns %s, but found none", names);
    return mx_fail(error, MX_ERROR_INPUT,
                   "the header in row %d has no column \"%.*s\"; it needs %s", best.row,
                   (int)strcspn(best.missing, "|"), best.missing, names);
}

/* Where the rows start if none is a header: below the titles, which have one cell each, under the
 * separator that gives the most cells. */
typedef struct {
    mx_csv_reader reader;
    int width;
} bare_start;

static bool assume_header(mx_sheet *sheet, const char *header, bare_start start, mx_error *error) {
    mx_csv_reader names = {.next = header, .end = header + strlen(header), .separator = ','};
    if (start.width > 0) sheet->reader = start.reader;
    return mx_csv_read_row(&names, &sheet->header, error);
}

/* The separator is the one under which a row has the required columns. */
static bool find_header(mx_sheet *sheet, mx_sheet_settings settings, mx_error *error) {
    const char *text = (const char *)sheet->file.data, *end = text + sheet->file.size;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    header_match best = {.missing = settings.required[0]};
    bare_start widest = {0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        mx_csv_reader *reader = &sheet->reader;
        *reader = (mx_csv_reader){.next = text, .end = end, .separator = *separator};
        bare_start start = {*reader, 0};
        while (reader->next < end && reader->rows_read <= MAX_ROWS_ABOVE_HEADER) {
            if (!mx_csv_read_row(reader, &sheet->header, error)) {
                if (error->status == MX_ERROR_INPUT) break;
                return false;
            }
            match_header(sheet, settings.required, &best);
            if (!best.missing) return true;
            start.width = mx_max_int(start.width, count_filled(&sheet->header));
            if (start.width <= 1) start.reader = *reader;
        }
        if (start.width > mx_max_int(widest.width, 1)) widest = start;
    }
    if (settings.usual_header && best.found == 0)
        return assume_header(sheet, settings.usual_header, widest, error);
    return fail_for_header(settings.required, best, error);
}

static bool check_names(const mx_sheet *sheet, mx_error *error) {
    for (int column = 0; column < sheet->header.count; column++) {
        const char *name = mx_sheet_column_name(sheet, column);
        if (*name && mx_sheet_find_column(sheet, name) != column)
            return mx_fail(error, MX_ERROR_INPUT, "two columns are named \"%s\"; rename one", name);
    }
    return true;
}

static bool read_text(const char *path, int worksheet, mx_bytes *text, mx_error *error) {
    if (mx_path_has_extension(path, ".xlsx")) return mx_xlsx_read(path, worksheet, text, error);
    if (worksheet == 0) return mx_file_read(path, MAX_FILE_BYTES, text, error);
    text->data = mx_allocate(1, 1, error);
    return text->data != NULL;
}

bool mx_sheet_open_with(const char *path, mx_sheet_settings settings, mx_sheet **sheet,
                        mx_error *error) {
    mx_sheet *opened = *sheet = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    if (mx_path_format(opened->path, error, "%s", path) &&
        read_text(path, settings.worksheet, &opened->file, error)) {
        if (check_is_text(&opened->file, error) && find_header(opened, settings, error) &&
            check_names(opened, error))
            return true;
        if (mx_path_has_extension(path, ".xlsx"))
            mx_prefix_error(error, "worksheet %d", settings.worksheet + 1);
        mx_prefix_error(error, "%s", path);
    }
    mx_sheet_close(opened);
    *sheet = NULL;
    return false;
}

bool mx_sheet_open(const char *path, const char *const *required, mx_sheet **sheet,
                   mx_error *error) {
    return mx_sheet_open_with(path, (mx_sheet_settings){.required = required}, sheet, error);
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

bool mx_sheet_has_more_rows(mx_sheet *sheet, int most) {
    const mx_csv_reader start = sheet->reader;
    if ((start.end - start.next) / 2 < most) return false; /* a row takes a letter and a line end */
    mx_error ignored; /* it comes again when that row is read */
    int count = 0;
    for (bool ended; count <= most && mx_sheet_next(sheet, &ended, &ignored) && !ended;) count++;
    sheet->reader = start;
    return count > most;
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

bool mx_sheet_check_text(const mx_sheet *sheet, int column, mx_error *error) {
    bool is_utf8 = true;
#if MX_HAS_JANSSON
    json_t *text = json_string(mx_sheet_cell(sheet, column));
    is_utf8 = text != NULL;
    json_decref(text);
#endif
    return is_utf8 || mx_fail(error, MX_ERROR_INPUT,
                              "%s has letters in another encoding than UTF-8, such as "
                              "Windows-1252; save the file as \"CSV UTF-8\"",
                              mx_sheet_column_name(sheet, column));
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

bool mx_may_be_thousands(const char *cell) {
    const char *mark = strpbrk(cell, ".,");
    return mark && strlen(mark + 1) == 3 && *cell != '0';
}

bool mx_sheet_frame_number(const mx_sheet *sheet, int column, int64_t *number, mx_error *error) {
    static const double MAX_EXACT = 1e15;
    const char *cell = mx_sheet_cell(sheet, column);
    double value;
    if (mx_may_be_thousands(cell) || !parse_number(cell, &value) || value < 0 ||
        value > MAX_EXACT || value != floor(value))
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s must be a whole number from 0, in plain digits, not \"%s\"",
                       mx_sheet_column_name(sheet, column), cell);
    *number = (int64_t)value;
    return true;
}
