#include "io/csv_reader.h"

#include "base/memory.h"
#include "io/csv_writer.h"

#include <string.h>

const char *mx_csv_cell(const mx_csv_row *row, int column) {
    return column >= 0 && column < row->count ? row->text + row->starts[column] : "";
}

void mx_csv_row_free(mx_csv_row *row) {
    mx_free(row->text);
    mx_free(row->starts);
    *row = (mx_csv_row){0};
}

#if MX_HAS_LIBCSV

#include <csv.h>

typedef struct {
    mx_csv_row *row;
    mx_error *error;
    bool failed, ended;
} row_builder;

/* The bytes of a space at `text`, or 0. Text pasted from a web page brings no-break spaces. */
static size_t space_length(const char *text) {
    if (*text && strchr(" \t\r\n", *text)) return 1;
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : 0;
}

static bool add_cell(mx_csv_row *row, const char *cell, mx_error *error) {
    while (space_length(cell)) cell += space_length(cell);
    size_t length = strlen(cell);
    while (length > 0 &&
           space_length(cell + length - 1 - (length > 1 && cell[length - 1] == '\xa0')))
        length -= cell[length - 1] == '\xa0' ? 2 : 1;
    if (length > 1 && *cell == '\'' && mx_csv_is_formula(cell)) cell++, length--;

    if (row->count == MX_MAX_COLUMNS)
        return mx_fail(error, MX_ERROR_LIMIT, "it is over the limit of %d columns", MX_MAX_COLUMNS);
    size_t *starts =
        mx_grow(row->starts, &row->starts_capacity, (size_t)row->count + 1, sizeof *starts, error);
    if (!starts) return false;
    row->starts = starts;
    char *text = mx_grow(row->text, &row->text_capacity, row->size + length + 1, 1, error);
    if (!text) return false;
    row->text = text;
    starts[row->count++] = row->size;
    memcpy(text + row->size, cell, length);
    text[row->size + length] = '\0';
    row->size += length + 1;
    return true;
}

static void on_cell(void *cell, size_t length, void *context) {
    row_builder *builder = context;
    if (!builder->failed)
        builder->failed = !add_cell(builder->row, length ? cell : "", builder->error);
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((row_builder *)context)->ended = true;
}

bool mx_csv_read_row(mx_csv_reader *reader, mx_csv_row *row, mx_error *error) {
    row->number = ++reader->rows_read;
    row->count = 0;
    row->size = 0;
    row_builder builder = {.row = row, .error = error};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)reader->separator);
    csv_set_blk_size(&parser, 1 << 16);
    /* libcsv cannot pause, so it is fed line by line until a row is whole. */
    while (!builder.ended && !builder.failed && reader->next < reader->end) {
        size_t length = strcspn(reader->next, "\r\n");
        size_t fed = length + (reader->next + length < reader->end);
        if (csv_parse(&parser, reader->next, fed, on_cell, on_row_end, &builder) != fed)
            builder.failed =
                !mx_fail(error, MX_ERROR_MEMORY, "%s", csv_strerror(csv_error(&parser)));
        reader->next += fed;
    }
    if (builder.ended && reader->next[-1] == '\r' && reader->next[0] == '\n') reader->next++;
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (!builder.failed && csv_fini(&parser, on_cell, on_row_end, &builder) != 0)
        builder.failed =
            !mx_fail(error, MX_ERROR_INPUT, "a quotation mark opens a cell, and none closes it");
    csv_free(&parser);
    return !builder.failed;
}

#else

bool mx_csv_read_row(mx_csv_reader *reader, mx_csv_row *row, mx_error *error) {
    (void)reader, (void)row;
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "this build reads no CSV; install libcsv (libcsv-dev) and build again");
}

#endif
