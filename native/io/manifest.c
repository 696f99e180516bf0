#include "io/manifest.h"

#include "base/memory.h"
#include "io/sheet.h"
#include "io/spelling.h"
#include "system/file.h"

#include <string.h>
#include <strings.h>

enum {
    SUBJECT,
    PATH,
    LABEL,
    DATASET,
    CLIP,
    ONSET,
    APEX,
    OFFSET,
    FPS,
    AUS,
    LANDMARKS,
    KNOWN_COLUMNS
};
static const char *const NAMES[KNOWN_COLUMNS] = {"subject", "path",  "label",    "dataset",
                                                 "clip",    "onset", "apex",     "offset",
                                                 "fps",     "aus",   "landmarks"};

typedef struct {
    const char *path;
    mx_sheet *sheet;
    int columns[KNOWN_COLUMNS];
    size_t capacity;            /* of the manifest's rows */
    char files[2][MX_MAX_PATH]; /* the row's clip and landmarks, ready to open */
} manifest_parser;

static const char *cell(const manifest_parser *parser, int known) {
    return mx_sheet_cell(parser->sheet, parser->columns[known]);
}

/* What people, R and pandas put in a cell that has no value; CASME II has "/". The last three
 * could be a class. */
static bool is_given(const manifest_parser *parser, int known) {
    static const char *const BLANKS[] = {"", "na", "n/a", "#n/a", "nan", "-", "/", "null"};
    for (int index = 0; index < MX_COUNT(BLANKS) - (known == LABEL ? 3 : 0); index++)
        if (strcasecmp(cell(parser, known), BLANKS[index]) == 0) return false;
    return true;
}

/* One block that holds the pointers and then the texts: a row of the sheet, and two more. */
static char **copy_texts(const mx_sheet *sheet, const char *(*get)(const mx_sheet *, int),
                         int count, const char *const more[2], mx_error *error) {
    size_t bytes = (size_t)(count + 2) * sizeof(char *);
    for (int index = 0; index < count + 2; index++)
        bytes += strlen(index < count ? get(sheet, index) : more[index - count]) + 1;
    char **texts = mx_allocate(bytes, 1, error);
    if (!texts) return NULL;
    char *to = (char *)(texts + count + 2);
    for (int index = 0; index < count + 2; index++) {
        const char *text = index < count ? get(sheet, index) : more[index - count];
        size_t size = strlen(text) + 1;
        texts[index] = memcpy(to, text, size);
        to += size;
    }
    return texts;
}

static bool find_file(const manifest_parser *parser, int known, char path[MX_MAX_PATH],
                      mx_error *error) {
    const char *name = cell(parser, known);
    int folder_length = *name == '/' ? 0 : (int)(mx_path_name(parser->path) - parser->path);
    /* Without "./", a clip named "-" would be standard input. */
    const char *here = folder_length == 0 && strcmp(name, "-") == 0 ? "./" : "";
    if (!mx_path_format(path, error, "%s%.*s%s", here, folder_length, parser->path, name))
        return false;
    for (char *at = path + folder_length; (at = strchr(at, '\\'));) *at = '/';
    if (mx_file_exists(path)) return true;
    bool ascii = true;
    for (const char *at = name; *at; at++) ascii &= (unsigned char)*at < 0x80;
    return mx_fail(error, MX_ERROR_INPUT,
                   "%s %s does not exist; paths are relative to the manifest%s", NAMES[known], path,
                   ascii ? ""
                         : ", which must be saved as \"CSV UTF-8\", with accents composed as in "
                           "the file's name");
}

static bool read_timing(const manifest_parser *parser, mx_manifest_row *row, mx_error *error) {
    int64_t *moments[] = {&row->onset, &row->apex, &row->offset};
    for (int known = ONSET, earlier = -1; known <= OFFSET; known++) {
        int64_t *moment = moments[known - ONSET];
        *moment = MX_NO_FRAME;
        if (!is_given(parser, known)) continue;
        if (!mx_sheet_frame_number(parser->sheet, parser->columns[known], moment, error))
            return false;
        if (earlier >= 0 && *moment < *moments[earlier - ONSET])
            return mx_fail(error, MX_ERROR_INPUT,
                           "%s %lld is before %s %s; correct it, or leave it blank", NAMES[known],
                           (long long)*moment, NAMES[earlier], cell(parser, earlier));
        earlier = known;
    }
    if (!is_given(parser, FPS)) return true;
    if (!mx_sheet_number(parser->sheet, parser->columns[FPS], &row->fps, error)) return false;
    if (row->fps >= MX_MIN_FPS && row->fps <= MX_MAX_FPS) return true;
    return mx_fail(error, MX_ERROR_INPUT, "fps must be from %d to %d, not %s", MX_MIN_FPS,
                   MX_MAX_FPS, cell(parser, FPS));
}

/* Fills all of the row but its texts. */
static bool check_row(manifest_parser *parser, mx_manifest_row *row, mx_error *error) {
    *row = (mx_manifest_row){.row = mx_sheet_row(parser->sheet)};
    if (!mx_sheet_check_width(parser->sheet, error)) return false;
    for (int known = SUBJECT; known <= LABEL; known++)
        if (!*cell(parser, known))
            return mx_fail(error, MX_ERROR_INPUT, "%s is blank; every row needs one", NAMES[known]);
    if (!is_given(parser, LABEL))
        return mx_fail(error, MX_ERROR_INPUT,
                       "the label %s means that it has none; every row needs one",
                       cell(parser, LABEL));
    for (int known = SUBJECT; known <= CLIP; known++)
        if (known != PATH && !mx_sheet_check_text(parser->sheet, parser->columns[known], error))
            return false;
    parser->files[1][0] = '\0';
    return read_timing(parser, row, error) &&
           (!is_given(parser, AUS) ||
            mx_action_units_parse(cell(parser, AUS), &row->action_units, error)) &&
           find_file(parser, PATH, parser->files[0], error) &&
           (!is_given(parser, LANDMARKS) || find_file(parser, LANDMARKS, parser->files[1], error));
}

/* A spreadsheet turns 01 into 1, and one person must not become two subjects. */
static char *plain_subject(char *subject) {
    size_t digits = strspn(subject, "0123456789");
    if (digits > 0 && strcmp(subject + digits, ".0") == 0) subject[digits] = '\0';
    if (!subject[digits])
        while (subject[0] == '0' && subject[1]) subject++;
    return subject;
}

static bool add_row(manifest_parser *parser, mx_manifest_row *row, mx_manifest *manifest,
                    mx_error *error) {
    mx_manifest_row *rows = mx_grow(manifest->rows, &parser->capacity, (size_t)manifest->count + 1,
                                    sizeof *rows, error);
    if (!rows) return false;
    manifest->rows = rows;
    const int count = row->cell_count = mx_sheet_cell_count(parser->sheet);
    char **texts = copy_texts(parser->sheet, mx_sheet_cell, count,
                              (const char *[]){parser->files[0], parser->files[1]}, error);
    if (!texts) return false;
    const int *columns = parser->columns;
    mx_lower_case(texts[columns[LABEL]]);
    mx_lower_case(texts[columns[SUBJECT]]);
    if (columns[DATASET] >= 0 && columns[DATASET] < count) mx_lower_case(texts[columns[DATASET]]);
    row->cells = (const char *const *)texts;
    row->subject = texts[columns[SUBJECT]] = plain_subject(texts[columns[SUBJECT]]);
    row->label = texts[columns[LABEL]];
    row->dataset = is_given(parser, DATASET) ? texts[columns[DATASET]] : "";
    row->clip = mx_manifest_cell(row, columns[CLIP]);
    row->path = texts[count];
    row->landmarks = parser->files[1][0] ? texts[count + 1] : NULL;
    rows[manifest->count++] = *row;
    return true;
}

static bool read_header(manifest_parser *parser, mx_manifest *manifest, mx_error *error) {
    manifest->column_count = mx_sheet_column_count(parser->sheet);
    char **names = copy_texts(parser->sheet, mx_sheet_column_name, manifest->column_count,
                              (const char *[]){"", ""}, error);
    if (!names) return false;
    manifest->columns = (const char *const *)names;
    for (int column = 0; column < manifest->column_count; column++) {
        mx_lower_case(names[column]);
        if (*names[column] && mx_manifest_find_column(manifest, names[column]) != column)
            return mx_fail(error, MX_ERROR_INPUT, "%s: two columns are named \"%s\"; rename one",
                           parser->path, names[column]);
    }
    for (int known = 0; known < KNOWN_COLUMNS; known++)
        parser->columns[known] = mx_sheet_find_any(parser->sheet, NAMES[known]);
    return true;
}

static bool read_rows(manifest_parser *parser, mx_problem_handler *on_problem,
                      mx_manifest *manifest, mx_error *error) {
    if (mx_sheet_has_more_rows(parser->sheet, MX_MAX_MANIFEST_ROWS))
        return mx_fail(error, MX_ERROR_LIMIT, "%s is over the limit of %d rows", parser->path,
                       MX_MAX_MANIFEST_ROWS);
    int problems = 0;
    for (;;) {
        bool ended;
        if (!mx_sheet_next(parser->sheet, &ended, error)) return false;
        if (ended) break;
        mx_manifest_row row;
        if (check_row(parser, &row, error)) {
            if (!add_row(parser, &row, manifest, error)) return false;
            continue;
        }
        mx_sheet_fail_in_row(parser->sheet, error);
        if (!on_problem) return false;
        on_problem(error);
        problems++;
    }
    if (problems > 0)
        return mx_fail(error, MX_ERROR_INPUT, "%s: %d of %d rows cannot be used", parser->path,
                       problems, problems + manifest->count);
    return manifest->count > 0 ||
           mx_fail(error, MX_ERROR_INPUT, "%s has a header, but no clips", parser->path);
}

bool mx_manifest_read(const char *path, mx_problem_handler *on_problem, mx_manifest *manifest,
                      mx_error *error) {
    const char *const required[] = {NAMES[SUBJECT], NAMES[PATH], NAMES[LABEL], NULL};
    *manifest = (mx_manifest){0};
    manifest_parser parser = {.path = path};
    bool read = mx_sheet_open(path, required, &parser.sheet, error) &&
                read_header(&parser, manifest, error) &&
                read_rows(&parser, on_problem, manifest, error) &&
                (mx_check_spelling(manifest, error) || mx_fail_in(error, "%s", path));
    mx_sheet_close(parser.sheet);
    if (!read) mx_manifest_free(manifest);
    return read;
}

void mx_manifest_keep(mx_manifest *manifest, const bool *kept) {
    int count = 0;
    for (int index = 0; index < manifest->count; index++) {
        if (kept[index])
            manifest->rows[count++] = manifest->rows[index];
        else
            mx_free((void *)manifest->rows[index].cells);
    }
    manifest->count = count;
}

void mx_manifest_free(mx_manifest *manifest) {
    for (int index = 0; index < manifest->count; index++)
        mx_free((void *)manifest->rows[index].cells);
    mx_free(manifest->rows);
    mx_free((void *)manifest->columns);
    *manifest = (mx_manifest){0};
}

int mx_manifest_find_column(const mx_manifest *manifest, const char *name) {
    for (int column = 0; column < manifest->column_count; column++)
        if (strcasecmp(manifest->columns[column], name) == 0) return column;
    return -1;
}

const char *mx_manifest_cell(const mx_manifest_row *row, int column) {
    return column >= 0 && column < row->cell_count ? row->cells[column] : "";
}

bool mx_rows_share_files(const mx_manifest_row *first, const mx_manifest_row *second) {
    return strcmp(first->path, second->path) == 0 &&
           strcmp(first->landmarks ? first->landmarks : "",
                  second->landmarks ? second->landmarks : "") == 0;
}
